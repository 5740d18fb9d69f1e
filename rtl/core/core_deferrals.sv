// Stages 3 to 5: the targets of a node's moves that were left to other slots of its crew, and how
// many moves had been counted before the first.
`default_nettype none

module core_deferrals (
  input  logic                clk_i,
  input  logic [8:0]          address3_i,  // {slot, ply}
  input  logic                defers3_i,   // the last move
  input  core_pkg::progress_t progress3_i,
  output logic                has_deferred6_o,
  output logic [63:0]         targets6_o,
  output logic [5:0]          count6_o
);
  logic [69:0] stored4, merged_q5;
  logic [8:0] address_q4, address_q5;
  logic [5:0] to_q4, count_q4;
  logic defers_q4, defers_q5, had_deferred_q4, has_deferred_q5, unused;
  assign unused = ^progress3_i;

  core_ram #(.Width(70)) deferred (
    .clk_i, .write_i(defers_q5), .write_address_i(address_q5), .write_data_i(merged_q5),
    .read_i(progress3_i.has_deferred), .read_address_i(address3_i), .read_data_o(stored4)
  );

  always_ff @(posedge clk_i) begin
    {address_q4, defers_q4, had_deferred_q4} <= {address3_i, defers3_i, progress3_i.has_deferred};
    {to_q4, count_q4} <= {progress3_i.move.to, progress3_i.count - 6'd1};

    {address_q5, defers_q5} <= {address_q4, defers_q4};
    has_deferred_q5 <= defers_q4 || had_deferred_q4;
    merged_q5 <= (had_deferred_q4 ? stored4 : {count_q4, 64'b0}) |
                 {6'b0, defers_q4 ? core_pkg::square_set(to_q4) : 64'b0};

    {has_deferred6_o, count6_o, targets6_o} <= {has_deferred_q5, merged_q5};
  end
endmodule
