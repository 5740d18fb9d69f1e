// Brings a reset into a clock's domain. It starts at once, since that clock may be stopped, and
// ends on an edge.
`default_nettype none

module board_reset (
  input  logic clk_i,
  input  logic rst_ni,
  output logic async_rst_no,  // for flip-flops that must reset with no clock
  output logic rst_no         // for all others; it follows two cycles later
);
  logic first_q, late_q;
  always_ff @(posedge clk_i or negedge rst_ni) begin
    if (!rst_ni) {first_q, async_rst_no} <= '0;
    else {first_q, async_rst_no} <= {1'b1, first_q};
  end

  /* verilator lint_off SYNCASYNCNET */  // these two are its synchronizer
  always_ff @(posedge clk_i) {late_q, rst_no} <= {async_rst_no, late_q};
  /* verilator lint_on SYNCASYNCNET */
endmodule
