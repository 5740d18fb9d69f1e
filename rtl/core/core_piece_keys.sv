// What a move does to the host's Zobrist key, from a ROM.
`default_nettype none

module core_piece_keys (
  input  logic              clk_i,
  input  core_pkg::change_t change7_i,
  output logic [63:0]       key8_o
);
  // By {type, black, square as White sees it}. The rows of CastlingRook are named for the side
  // that does not castle, as a victim's would be.
  function automatic logic [63:0] row(input logic [9:0] address);
    logic [9:0] rook;
    rook = {core_pkg::Rook, !address[6], address[5:3], 3'b0};
    if (address[9:7] == core_pkg::NoType) row = '0;
    else if (address[9:7] != core_pkg::CastlingRook) row = core_pkg::zobrist(address);
    else if (address[2]) row = core_pkg::zobrist(rook + 10'd7) ^ core_pkg::zobrist(rook + 10'd5);
    else row = core_pkg::zobrist(rook) ^ core_pkg::zobrist(rook + 10'd3);
  endfunction

  logic [63:0] keys[1024];
  initial for (int i = 0; i < 1024; i++) keys[i] = row(10'(i));

  logic [63:0] lifted_q8, dropped_q8, taken_q8;
  logic black, unused_change;
  assign black = change7_i.black;
  assign unused_change = ^change7_i;
  always_ff @(posedge clk_i) begin
    lifted_q8 <= keys[core_pkg::piece_address(change7_i.lifted, black, black)];
    dropped_q8 <= keys[core_pkg::piece_address(change7_i.dropped, black, black)];
    taken_q8 <= keys[core_pkg::piece_address(change7_i.taken, !black, black)];
  end
  assign key8_o = lifted_q8 ^ dropped_q8 ^ taken_q8;
endmodule
