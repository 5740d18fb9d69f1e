// A crossing between two clocks that may each do anything, with resets as the board gives them:
// both start together, and each ends on its own clock.
`default_nettype none

module proof_crossing #(
  parameter int Spare = 0
) (
  input  logic       rst_ni,
  input  logic [1:0] lingers_i,  // in reset
  input  logic       in_clk_i,
  input  logic       in_write_i,
  output logic       in_ready_o,
  input  logic [1:0] in_data_i,
  input  logic       out_clk_i,
  output logic       out_valid_o,
  input  logic       out_ready_i,
  output logic [1:0] out_data_o
);
  logic in_rst_n = 1'b0, out_rst_n = 1'b0;
  always_ff @(posedge in_clk_i or negedge rst_ni) begin
    if (!rst_ni) in_rst_n <= 1'b0;
    else if (!lingers_i[0]) in_rst_n <= 1'b1;
  end
  always_ff @(posedge out_clk_i or negedge rst_ni) begin
    if (!rst_ni) out_rst_n <= 1'b0;
    else if (!lingers_i[1]) out_rst_n <= 1'b1;
  end
  board_crossing #(.Width(2), .Spare(Spare)) crossing (
    .in_clk_i, .in_rst_ni(in_rst_n), .in_write_i, .in_ready_o, .in_data_i,
    .out_clk_i, .out_rst_ni(out_rst_n), .out_valid_o, .out_ready_i, .out_data_o
  );
endmodule
