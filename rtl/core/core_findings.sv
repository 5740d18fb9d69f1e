// What a node's conclusion leaves. It waits from stage 3 for the hash table in stage 10; if it is
// deep enough, it then queues for the host too. A full queue drops it, and never stops the ring.
`default_nettype none

module core_findings (
  input  logic               clk_i,
  input  logic               forget_i,
  input  core_pkg::job_word_t word_i,
  input  logic               stores3_i,
  input  logic [3:0]         slot3_i,
  input  core_pkg::finding_t finding3_i,
  input  logic [3:0]         slot9_i,
  input  logic [3:0]         holder9_i,
  output logic               stores10_o,
  output core_pkg::finding_t finding10_o,
  // To the host
  output logic               report_valid_o,
  input  logic               report_ready_i,
  output core_pkg::finding_t report_o
);
  core_pkg::finding_t finding9;
  logic [4:0] report_depth9;
  logic stores9, reports_q10;
  core_delay #(.Stages(6)) to_9 (.clk_i, .value_i(stores3_i), .value_o(stores9));
  core_slot_ram #(.Width($bits(finding9))) waiting (
    .clk_i, .write_i(stores3_i), .write_address_i(slot3_i), .write_data_i(finding3_i),
    .read_address_i(slot9_i), .read_data_o(finding9)
  );
  core_job_field #(.At(wire_pkg::WIRE_REPORT_DEPTH_AT), .Bits(5)) report_depths (
    .clk_i, .word_i, .slot_i(holder9_i), .value_o(report_depth9)
  );

  logic [3:0] head_q, tail_q;
  logic is_full, drops10;
  assign is_full = head_q + 4'd1 == tail_q;
  assign drops10 = reports_q10 && is_full;
  assign report_valid_o = head_q != tail_q;
  core_slot_ram #(.Width($bits(finding9))) queue (
    .clk_i, .write_i(reports_q10), .write_address_i(head_q), .write_data_i(finding10_o),
    .read_address_i(tail_q), .read_data_o(report_o)
  );

  always_ff @(posedge clk_i) begin
    stores10_o <= stores9;
    if (stores9) finding10_o <= finding9;
    reports_q10 <= stores9 && report_depth9 != '0 && finding9.depth >= report_depth9;
    if (reports_q10 && !drops10) head_q <= head_q + 4'd1;
    if (report_valid_o && report_ready_i) tail_q <= tail_q + 4'd1;
    if (forget_i) {head_q, tail_q} <= '0;
  end
endmodule
