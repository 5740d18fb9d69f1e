// The core, with the turn that is entering its ring shown at ports: see host/core/turn.h.
`default_nettype none

module watched_core (
  input  logic        clk_i,
  input  logic        rst_ni,
  input  logic        in_valid_i,
  output logic        in_ready_o,
  input  logic [31:0] in_data_i,
  output logic        out_valid_o,
  input  logic        out_ready_i,
  output logic [31:0] out_data_o,
  output logic        memory_valid_o,
  input  logic        memory_ready_i,
  output logic        memory_writes_o,
  output logic [21:0] memory_address_o,
  output logic [63:0] memory_data_o,
  input  logic        memory_answers_i,
  input  logic [63:0] memory_data_i,
  // The turn
  output logic        is_searching_o,
  output logic [3:0]  slot_o,
  output logic [15:0] holder_o,
  output logic [31:0] number_o,
  output logic [31:0] nodes_o,
  output logic [4:0]  ply_o,
  output logic [15:0] depth_o,
  output logic [31:0] key_o,
  output logic [15:0] eval_o,
  output logic [15:0] best_o,
  output logic [5:0]  moves_counted_o,
  output logic        has_answer_o,
  output logic [15:0] answer_o,
  // What reaches it from outside the ring; the last three belong to the turns in those stages
  output logic        starts_o,
  output logic        is_cancelled_o,
  output logic        is_replying_o,
  output logic        takes_residual7_o,
  output logic        takes_entry10_o,
  output logic        drops_report10_o
);
  core core (.*);

  core_pkg::turn_t turn;
  core_pkg::news_t news;
  core_pkg::facts_t facts;
  core_pkg::progress_t progress;
  assign turn = core.search.turn_q0;
  assign news = core.search.news_q0;
  assign facts = core.search.facts0;
  assign progress = core.search.progress0;

  logic is_running;
  assign is_running = rst_ni && !core.forget;
  assign starts_o = is_running && turn.starts && turn.holder == turn.slot;
  assign is_cancelled_o = core.cancelled[turn.holder];
  assign is_replying_o = turn.phase == core_pkg::Replying;
  assign takes_residual7_o = is_running && core.residual_valid && core.residual_ready;
  assign takes_entry10_o = is_running && core.entry_valid && core.entry_ready;
  assign drops_report10_o = core.search.findings.drops10;
  assign is_searching_o = is_running && turn.phase == core_pkg::Searching;
  assign slot_o = turn.slot;
  assign holder_o = {15'b0, is_searching_o || (is_running && turn.phase == core_pkg::Loading)} <<
                    turn.holder;
  assign ply_o = turn.ply;
  assign depth_o = 16'($signed(facts.origin.depth));
  assign key_o = facts.key[31:0];
  assign eval_o = facts.eval;
  assign best_o = news.is_new ? news.score : progress.best;
  assign moves_counted_o = news.is_new ? core.search.fold.progress.count : progress.count;
  assign has_answer_o = news.has_answer;
  assign answer_o = news.has_answer ? -news.score : '0;

  always_ff @(posedge clk_i) begin
    number_o <= core.result.cycles[31:0];
    nodes_o <= core.result.nodes;
  end
endmodule
