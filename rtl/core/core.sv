// A search core: takes weights and jobs as a stream of words, and answers with results.
// A word moves on an edge where valid and ready are both high. No output depends on an input
// within the cycle. docs/core.md describes the search, and docs/protocol.md the words.
`default_nettype none

module core (
  input  logic        clk_i,
  input  logic        rst_ni,  // synchronous; drops the job and keeps the weights
  // From the link
  input  logic        in_valid_i,
  output logic        in_ready_o,
  input  logic [31:0] in_data_i,
  // To the link
  output logic        out_valid_o,
  input  logic        out_ready_i,
  output logic [31:0] out_data_o
);
  core_pkg::weight_t weight;
  core_pkg::placement_t piece;
  core_pkg::job_t job;
  core_pkg::result_t result;
  logic [31:0] history_key;
  logic clear, history_valid, start, cancel, done;

  core_port port (
    .clk_i, .rst_ni, .in_valid_i, .in_ready_o, .in_data_i, .out_valid_o, .out_ready_i, .out_data_o,
    .weight_o       (weight),
    .clear_o        (clear),
    .piece_o        (piece),
    .history_valid_o(history_valid),
    .history_key_o  (history_key),
    .start_o        (start),
    .cancel_o       (cancel),
    .job_o          (job),
    .done_i         (done),
    .result_i       (result)
  );

  core_search search (
    .clk_i, .rst_ni,
    .weight_i       (weight),
    .clear_i        (clear),
    .piece_i        (piece),
    .history_valid_i(history_valid),
    .history_key_i  (history_key),
    .start_i        (start),
    .cancel_i       (cancel),
    .job_i          (job),
    .done_o         (done),
    .result_o       (result)
  );
endmodule
