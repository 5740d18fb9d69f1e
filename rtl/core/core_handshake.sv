// Checks a stream, in simulations and proofs: a word on offer stays, unchanged, until it is taken.
`default_nettype none

`ifndef SYNTHESIS
module core_handshake #(
  parameter int Width = 32
) (
  input logic             clk_i,
  input logic             is_running_i,  // it has been reset, and is not being now
  input logic             valid_i,
  input logic             ready_i,
  input logic [Width-1:0] data_i
);
  logic is_waiting_q = 1'b0;
  logic [Width-1:0] offered_q;
  always_ff @(posedge clk_i) begin
    is_waiting_q <= is_running_i && valid_i && !ready_i;
    offered_q <= data_i;
    if (is_waiting_q) offer_stands: assert (valid_i && data_i == offered_q);
  end
endmodule
`endif
