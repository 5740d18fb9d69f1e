// The 8x8 array along one axis: sources radiate both ways, and open squares pass rays on.
// A ray includes the square that stops it. Combinational.
`default_nettype none

module core_rays #(
  parameter int Step = 8  // what one step up adds to a square: 1, 7, 8 or 9
) (
  input  logic [63:0] sources_i,
  input  logic [63:0] open_i,
  output logic [63:0] up_o,
  output logic [63:0] down_o
);
  // The squares that a step can land on without wrapping round the board.
  localparam logic [63:0] UpSquares =
      Step == 8 ? {64{1'b1}} : Step == 7 ? ~core_pkg::FileH : ~core_pkg::FileA;
  localparam logic [63:0] DownSquares =
      Step == 8 ? {64{1'b1}} : Step == 7 ? ~core_pkg::FileA : ~core_pkg::FileH;

  // The seven rounds share their gates, which leaves one per square and direction.
  function automatic logic [63:0] up(input logic [63:0] sources, input logic [63:0] open);
    up = '0;
    for (int i = 0; i < 7; i++) up = ((sources | (up & open)) << Step) & UpSquares;
  endfunction

  function automatic logic [63:0] down(input logic [63:0] sources, input logic [63:0] open);
    down = '0;
    for (int i = 0; i < 7; i++) down = ((sources | (down & open)) >> Step) & DownSquares;
  endfunction

  assign up_o   = up(sources_i, open_i);
  assign down_o = down(sources_i, open_i);
endmodule
