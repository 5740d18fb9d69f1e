// Stages 13 and 14: each slot's counters and budget. A job that has ended keeps its result here.
`default_nettype none

module core_tally (
  input  logic                clk_i,
  input  core_pkg::job_word_t word_i,
  input  core_pkg::turn_t     turn13_i,
  input  logic                is_node13_i,
  input  logic                is_counted13_i,
  input  logic [31:0]         answer13_i,  // {move, score}, if the turn ends the job
  output core_pkg::turn_t     turn15_o,
  output core_pkg::result_t   result15_o
);
  logic [31:0] budget, nodes13, answer13;
  logic [35:0] cycles13;
  core_job_field #(.At(wire_pkg::WIRE_BUDGET_AT), .Bits(32)) budgets (
    .clk_i, .word_i, .slot_i(turn13_i.slot), .value_o(budget)
  );

  core_pkg::turn_t turn_q14;
  logic [31:0] nodes_q14, answer_q14;
  logic [35:0] cycles_q14;
  logic is_node_q14, is_counted_q14, is_spent_q14, is_running;
  assign is_running = turn_q14.phase == core_pkg::Loading || turn_q14.phase == core_pkg::Searching;
  always_ff @(posedge clk_i) begin
    turn_q14 <= turn13_i;
    {is_node_q14, is_counted_q14} <= {is_node13_i, is_counted13_i};
    is_spent_q14 <= nodes13 == budget;
    nodes_q14 <= turn13_i.starts ? 32'd1 : nodes13;
    cycles_q14 <= turn13_i.starts ? '0 : cycles13;
    answer_q14 <= turn13_i.starts ? '0 : turn13_i.ends && !turn13_i.perft ? answer13_i : answer13;

    turn15_o <= turn_q14;
    if (turn_q14.ends && is_running) turn15_o.phase <= core_pkg::Replying;
    if (is_node_q14 && is_spent_q14) turn15_o.outcome <= 2'(wire_pkg::WIRE_OUTCOME_OUT_OF_BUDGET);
    result15_o.outcome <= turn_q14.outcome;
    result15_o.nodes <= nodes_q14 + {31'b0, is_node_q14 && !is_spent_q14};
    result15_o.cycles <= cycles_q14 + {35'b0, is_running};
    result15_o.answer <= answer_q14 + {31'b0, is_counted_q14};
  end

  core_slot_ram #(.Width(100)) counters (
    .clk_i,
    .write_i        (1'b1),
    .write_address_i(turn15_o.slot),
    .write_data_i   ({result15_o.cycles, result15_o.nodes, result15_o.answer}),
    .read_address_i (turn13_i.slot),
    .read_data_o    ({cycles13, nodes13, answer13})
  );
endmodule
