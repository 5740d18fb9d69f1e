// Carries a value on for some stages of the pipeline.
`default_nettype none

module core_delay #(
  parameter int Width = 1,
  parameter int Stages = 1
) (
  input  logic             clk_i,
  input  logic [Width-1:0] value_i,
  output logic [Width-1:0] value_o
);
  for (genvar i = 0; i < Stages; i++) begin : g_stage
    logic [Width-1:0] value_q;
    if (i == 0) begin : g_first
      always_ff @(posedge clk_i) value_q <= value_i;
    end else begin : g_later
      always_ff @(posedge clk_i) value_q <= g_stage[i-1].value_q;
    end
  end
  assign value_o = g_stage[Stages-1].value_q;
endmodule
