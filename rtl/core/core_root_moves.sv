// Stages 7 to 9: the moves that a job leaves out at its root. The excluded one is made, and then
// passes for illegal.
`default_nettype none

module core_root_moves (
  input  logic                clk_i,
  input  core_pkg::job_word_t word_i,
  input  logic [3:0]          holder7_i,
  input  logic                moves_from_root7_i,
  input  logic [11:0]         squares7_i,  // {to, from}
  output logic                is_excluded9_o,
  input  logic [3:0]          holder9_i,
  input  logic                is_root9_i,
  output logic [63:0]         skipped10_o  // targets
);
  logic [11:0] excluded7;
  logic [63:0] skipped9;
  logic is_excluded_q8;
  core_job_field #(.At(wire_pkg::WIRE_EXCLUDED_AT), .Bits(12)) excluded (
    .clk_i, .word_i, .slot_i(holder7_i), .value_o(excluded7)
  );
  for (genvar half = 0; half < 2; half++) begin : g_half
    core_job_field #(.At(wire_pkg::WIRE_SKIPPED_AT + 32 * half), .Bits(32)) skipped (
      .clk_i, .word_i, .slot_i(holder9_i), .value_o(skipped9[32*half+:32])
    );
  end

  always_ff @(posedge clk_i) begin
    is_excluded_q8 <= moves_from_root7_i && squares7_i == excluded7;
    is_excluded9_o <= is_excluded_q8;
    skipped10_o <= is_root9_i ? skipped9 : '0;
  end
endmodule
