// A search core: takes weights, jobs and advice as a stream of words, and gives results and
// entries. A word moves on an edge where valid and ready are both high. No output depends on an
// input within the cycle. docs/core.md describes the search, and docs/protocol.md the words.
`default_nettype none

module core #(
  parameter logic Small = 1'b0  // it searches alike, but evaluates only pieces and their squares
) (
  input  logic        clk_i,
  input  logic        rst_ni,  // synchronous; drops the jobs, forgets, and keeps the weights
  // From the link
  input  logic        in_valid_i,
  output logic        in_ready_o,
  input  logic [31:0] in_data_i,
  // To the link
  output logic        out_valid_o,
  input  logic        out_ready_i,
  output logic [31:0] out_data_o,
  // The annex's memory, which answers each read once, in order. With none, hold the inputs low.
  output logic        memory_valid_o,
  input  logic        memory_ready_i,
  output logic        memory_writes_o,
  output logic [21:0] memory_address_o,
  output logic [63:0] memory_data_o,
  input  logic        memory_answers_i,
  input  logic [63:0] memory_data_i
);
  core_pkg::weight_t weight;
  core_pkg::job_word_t word;
  core_pkg::result_t result;
  logic [15:0] pending, cancelled;
  logic [11:0] forget_address;
  logic [3:0] result_slot;
  core_pkg::finding_t entry, report;
  core_pkg::residual_t residual;
  logic entry_valid, entry_ready, residual_valid, residual_ready, report_valid, report_ready;
  logic forget, result_valid, result_ready;

  core_port port (
    .clk_i, .rst_ni, .in_valid_i, .in_ready_o, .in_data_i, .out_valid_o, .out_ready_i, .out_data_o,
    .forget_o        (forget),
    .forget_address_o(forget_address),
    .weight_o        (weight),
    .word_o          (word),
    .pending_o       (pending),
    .cancelled_o     (cancelled),
    .entry_valid_o   (entry_valid),
    .entry_ready_i   (entry_ready),
    .entry_o         (entry),
    .residual_valid_o(residual_valid),
    .residual_ready_i(residual_ready),
    .residual_o      (residual),
    .report_valid_i  (report_valid),
    .report_ready_o  (report_ready),
    .report_i        (report),
    .result_valid_i  (result_valid),
    .result_ready_o  (result_ready),
    .result_slot_i   (result_slot),
    .result_i        (result)
  );

  core_search #(.Small(Small)) search (
    .clk_i, .rst_ni,
    .forget_i        (forget),
    .forget_address_i(forget_address),
    .weight_i        (weight),
    .word_i          (word),
    .pending_i       (pending),
    .cancelled_i     (cancelled),
    .entry_valid_i   (entry_valid),
    .entry_ready_o   (entry_ready),
    .entry_i         (entry),
    .residual_valid_i(residual_valid),
    .residual_ready_o(residual_ready),
    .residual_i      (residual),
    .report_valid_o  (report_valid),
    .report_ready_i  (report_ready),
    .report_o        (report),
    .result_valid_o  (result_valid),
    .result_ready_i  (result_ready),
    .result_slot_o   (result_slot),
    .result_o        (result),
    .memory_valid_o, .memory_ready_i, .memory_writes_o, .memory_address_o, .memory_data_o,
    .memory_answers_i, .memory_data_i
  );
endmodule
