// Stages 13 and 14: each job's counters and budget, which its whole crew shares. A job that has
// ended keeps its result here.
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
  logic [31:0] budget13;
  core_job_field #(.At(wire_pkg::WIRE_BUDGET_AT), .Bits(32)) budgets (
    .clk_i, .word_i, .slot_i(turn13_i.holder), .value_o(budget13)
  );

  core_pkg::turn_t turn_q14;
  logic [31:0] budget_q14, answer_q14;
  logic is_node_q14, is_counted_q14, is_first_q14, answers_q14, is_running_q14;
  always_ff @(posedge clk_i) begin
    {turn_q14, budget_q14, answer_q14} <= {turn13_i, budget13, answer13_i};
    {is_node_q14, is_counted_q14} <= {is_node13_i, is_counted13_i};
    is_first_q14 <= turn13_i.starts && turn13_i.holder == turn13_i.slot;
    answers_q14 <= turn13_i.ends && !turn13_i.perft;
    is_running_q14 <= turn13_i.phase == core_pkg::Loading || turn13_i.phase == core_pkg::Searching;
  end

  // The next turn may be of the same job, so the counters are read and written in one stage.
  core_pkg::result_t result;
  logic [31:0] nodes, answer;
  logic [35:0] cycles;
  logic is_spent;
  assign is_spent = nodes == budget_q14;
  assign result.outcome = turn_q14.outcome;
  assign result.nodes = is_first_q14 ? 32'd1 : is_node_q14 && !is_spent ? nodes + 32'd1 : nodes;
  assign result.cycles = is_first_q14 ? 36'd1 : cycles + {35'b0, is_running_q14};
  assign result.answer = is_first_q14 ? '0 : answers_q14 ? answer_q14 :
                         answer + {31'b0, is_counted_q14};

  core_slot_ram #(.Width(100)) counters (
    .clk_i,
    .write_i        (is_running_q14),
    .write_address_i(turn_q14.holder),
    .write_data_i   ({result.cycles, result.nodes, result.answer}),
    .read_address_i (turn_q14.holder),
    .read_data_o    ({cycles, nodes, answer})
  );

  always_ff @(posedge clk_i) begin
    {turn15_o, result15_o} <= {turn_q14, result};
    if (turn_q14.ends) turn15_o.phase <= core_pkg::Replying;
    if (is_node_q14 && is_spent) turn15_o.outcome <= 2'(wire_pkg::WIRE_OUTCOME_OUT_OF_BUDGET);
  end
endmodule
