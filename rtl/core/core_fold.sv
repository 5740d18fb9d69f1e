// Stages 0 to 2: a slot takes in its child's answer, and decides what to do with this turn. A node
// that has no move left concludes here, and the rest of the turn only carries its score round.
`default_nettype none

module core_fold (
  input  logic                clk_i,
  input  logic                forget_i,  // holds every slot idle
  input  core_pkg::job_word_t word_i,
  input  core_pkg::weight_t   weight_i,
  input  logic [15:0]         cancelled_i,  // by holder
  // The node
  input  core_pkg::turn_t     turn0_i,
  input  core_pkg::news_t     news0_i,
  input  core_pkg::facts_t    facts0_i,
  input  core_pkg::progress_t progress0_i,
  // Its crew
  input  logic                is_dismissed1_i,
  output core_pkg::turn_t     turn2_o,
  output logic                ends2_o,
  input  logic                joins2_i,
  input  logic [3:0]          joined2_i,
  // Choosing a target
  output core_pkg::turn_t     turn1_o,
  output core_pkg::facts_t    facts1_o,
  output core_pkg::progress_t progress1_o,
  output core_pkg::skips_t    skips1_o,
  output logic                repeats2_o,
  input  logic                has_aggressor2_i,
  input  logic                has_target2_i,
  // Learning, about the move in progress1_o
  output logic                teaches1_o,
  output logic                refutes1_o,
  // On to the aggressors
  output core_pkg::turn_t     turn3_o,
  output logic [2:0]          action3_o,
  output core_pkg::facts_t    facts3_o,
  output core_pkg::progress_t progress3_o,  // on concluding: the score, and the move or 0
  output core_pkg::skips_t    skips3_o,
  output logic                defers3_o,  // the move in progress3_o
  output logic                stores3_o,  // for the hash table
  output core_pkg::finding_t  finding3_o
);
  localparam logic [1:0] Done = 2'(wire_pkg::WIRE_OUTCOME_DONE);
  localparam int SettingsAt = wire_pkg::WIRE_FEATURES_AT;
  localparam int SettingsBits = wire_pkg::WIRE_TAKES_HELP_AT + 1 - SettingsAt;

  // Stage 0

  logic [15:0] job_beta;
  logic [SettingsBits-1:0] settings;
  logic unused_settings;
  assign unused_settings = ^settings;
  core_job_field #(.At(wire_pkg::WIRE_BETA_AT), .Bits(16)) betas (
    .clk_i, .word_i, .slot_i(turn0_i.holder), .value_o(job_beta)
  );
  core_job_field #(.At(SettingsAt), .Bits(SettingsBits)) all_settings (
    .clk_i, .word_i, .slot_i(turn0_i.holder), .value_o(settings)
  );

  logic uses_annex;
  core_job_field #(.At(wire_pkg::WIRE_USES_ANNEX_AT), .Bits(1)) annex_uses (
    .clk_i, .word_i, .slot_i(turn0_i.holder), .value_o(uses_annex)
  );

  core_pkg::turn_t turn;
  logic stops;
  assign stops = turn0_i.outcome != Done || cancelled_i[turn0_i.holder];
  always_comb begin
    turn = turn0_i;
    turn.features = settings[0+:wire_pkg::WIRE_FEATURES_BITS];
    turn.perft = settings[wire_pkg::WIRE_PERFT_AT-SettingsAt];
    turn.shares = settings[wire_pkg::WIRE_SHARES_AT-SettingsAt];
    turn.takes_help = settings[wire_pkg::WIRE_TAKES_HELP_AT-SettingsAt];
    turn.uses_annex = uses_annex;
    turn.is_partial = settings[wire_pkg::WIRE_PARTIAL_AT-SettingsAt];
    turn.ply_limit =
        settings[wire_pkg::WIRE_PLY_LIMIT_AT-SettingsAt+:wire_pkg::WIRE_PLY_LIMIT_BITS];
    turn.ends = turn0_i.phase == core_pkg::Searching && stops;
    if (turn.starts) begin
      turn.ply = '0;
      {turn.pauses, turn.resumes} = '0;
      turn.serial = turn.shares ? settings[wire_pkg::WIRE_GENERATION_AT-SettingsAt+:2] :
                                  turn0_i.serial + 2'd1;
      turn.outcome = Done;
      turn.beta = job_beta;
    end
    if (turn.ends && turn0_i.outcome == Done) turn.outcome = 2'(wire_pkg::WIRE_OUTCOME_CANCELLED);
    if (forget_i) begin
      turn.phase = core_pkg::Idle;
      turn.starts = 1'b0;
      turn.serial = '0;
    end
  end

  core_pkg::progress_t progress;
  logic signed [15:0] answer;
  logic refutes, counts;
  assign answer = -news0_i.score;
  assign refutes = news0_i.has_answer && !turn.perft &&
                   $signed(news0_i.score) < $signed(news0_i.child_beta);
  assign counts = news0_i.has_answer && !progress0_i.passed && !(refutes && progress0_i.reduced);
  always_comb begin
    progress = progress0_i;
    if ((counts || news0_i.is_deferred) && progress0_i.count != '1)
      progress.count = progress0_i.count + 6'd1;
    if (news0_i.is_new) begin
      progress = '0;
      progress.best = news0_i.score;
      if (turn0_i.ply == '0 && turn0_i.is_partial)
        progress.count = 6'(wire_pkg::CORE_PARTIAL_MOVES);
    end
  end

  logic [13:0] limits0;
  logic [6:0] plain_moves_q1, liked_moves_q1;
  core_margin #(.Row(wire_pkg::WIRE_ROW_LATE_MOVES), .Bits(14)) move_limits (
    .clk_i, .weight_i, .depth_i(facts0_i.origin.depth[4:0]), .value_o(limits0)
  );

  logic searching_q1, counts_q1, defers_q1, wants_pass_q1, closed_q1, may_skip_q1, limited_q1;
  logic signed [15:0] answer_q1;
  always_ff @(posedge clk_i) begin
    turn1_o <= turn;
    facts1_o <= facts0_i;
    progress1_o <= progress;
    searching_q1 <= turn0_i.phase == core_pkg::Searching && !stops && !forget_i;
    {answer_q1, refutes1_o, counts_q1} <= {answer, refutes, counts};
    defers_q1 <= news0_i.is_deferred;
    wants_pass_q1 <= news0_i.is_new && news0_i.wants_pass;
    closed_q1 <= news0_i.is_new && news0_i.closed;
    // Until one move avoids being mated, none may be skipped.
    may_skip_q1 <= $signed(progress.best) > -core_pkg::MateMin ||
                   (counts && $signed(news0_i.score) < core_pkg::MateMin);
    limited_q1 <= turn.features.late_move_pruning;
    plain_moves_q1 <= limits0[wire_pkg::WIRE_PLAIN_MOVES_AT+:7];
    liked_moves_q1 <= limits0[wire_pkg::WIRE_LIKED_MOVES_AT+:7];
  end

  // Stage 1

  logic signed [5:0] depth;
  logic signed [15:0] best;
  logic searching;
  assign depth = facts1_o.origin.depth;
  assign best = progress1_o.best;
  assign searching = searching_q1 && !is_dismissed1_i;
  assign teaches1_o = searching && counts_q1 && progress1_o.quiet && !facts1_o.in_check &&
                      depth > 6'sd0;

  logic no_quiets, late, later;
  logic [5:0] count;
  assign no_quiets = facts1_o.quiescent || (limited_q1 && (depth[5] || depth == '0));
  assign count = facts1_o.improving ? progress1_o.count >> 1 : progress1_o.count;
  assign late = {1'b0, count} >= plain_moves_q1;
  assign later = {1'b0, count} >= liked_moves_q1;
  assign skips1_o.unsafe = may_skip_q1 &&
      (facts1_o.futile || depth <= 6'(wire_pkg::CORE_UNSAFE_DEPTH));
  assign skips1_o.plain = may_skip_q1 && (no_quiets || facts1_o.futile || (limited_q1 && late));
  assign skips1_o.liked = may_skip_q1 && (no_quiets || facts1_o.futile || (limited_q1 && later));
  assign skips1_o.urgent = may_skip_q1 && no_quiets;

  core_pkg::facts_t facts_q2;
  core_pkg::progress_t progress_q2;
  core_pkg::skips_t skips_q2;
  logic [2:0] action_q2;
  logic by_move_q2, defers_q2, must_revisit_q2;
  always_ff @(posedge clk_i) begin
    turn2_o <= turn1_o;
    if (is_dismissed1_i) turn2_o.phase <= core_pkg::Idle;
    facts_q2 <= facts1_o;
    skips_q2 <= skips1_o;
    progress_q2 <= progress1_o;
    if (counts_q1 && answer_q1 > best) progress_q2.best <= answer_q1;
    // A mate found after a pass is not to be trusted.
    if (refutes1_o && progress1_o.passed)
      progress_q2.best <= core_pkg::is_mate(answer_q1) ? turn1_o.beta : answer_q1;
    repeats2_o <= refutes1_o || progress1_o.promoting || turn1_o.resumes;
    by_move_q2 <= refutes1_o && !progress1_o.passed;
    defers_q2 <= searching && defers_q1;
    must_revisit_q2 <= (defers_q1 || progress1_o.has_deferred) && !progress1_o.is_revisiting;
    if (!searching || turn1_o.pauses) action_q2 <= core_pkg::Nothing;
    else if (turn1_o.resumes) action_q2 <= core_pkg::Replay;
    else if (refutes1_o) action_q2 <= progress1_o.reduced ? core_pkg::Replay : core_pkg::Conclude;
    else if (closed_q1) action_q2 <= core_pkg::Conclude;
    else if (wants_pass_q1) action_q2 <= core_pkg::Pass;
    else action_q2 <= progress1_o.promoting ? core_pkg::Promote : core_pkg::NextTarget;
  end

  // Stage 2

  logic [2:0] action;
  logic [15:0] score;
  logic concludes;
  assign action = action_q2 != core_pkg::NextTarget ? action_q2 :
                  has_aggressor2_i ? core_pkg::NextAggressor :
                  has_target2_i ? core_pkg::NextTarget :
                  must_revisit_q2 ? core_pkg::Revisit : core_pkg::Conclude;
  assign concludes = action == core_pkg::Conclude;
  assign ends2_o = turn2_o.phase == core_pkg::Searching &&
                   (turn2_o.ends || (concludes && turn2_o.ply == '0));
  assign score = progress_q2.best != core_pkg::NoScore ? progress_q2.best :
                 facts_q2.in_check ? {11'b0, turn2_o.ply} - core_pkg::Mate : '0;

  always_ff @(posedge clk_i) begin
    turn3_o <= turn2_o;
    {turn3_o.ends, turn3_o.joins} <= {ends2_o, joins2_i};
    if (joins2_i) turn3_o.holder <= joined2_i;
    defers3_o <= defers_q2;
    action3_o <= action;
    facts3_o <= facts_q2;
    skips3_o <= skips_q2;
    progress3_o <= progress_q2;
    if (concludes) progress3_o.best <= score;
    if (concludes && !by_move_q2) progress3_o.move <= '0;

    stores3_o <= concludes && turn2_o.features.hash && $signed(facts_q2.origin.depth) > 6'sd0 &&
                 !core_pkg::is_mate(score) && !(turn2_o.ply == '0 && turn2_o.is_partial);
    finding3_o.key <= facts_q2.key;
    finding3_o.score <= score;
    finding3_o.depth <= facts_q2.origin.depth[4:0];
    finding3_o.serial <= turn2_o.serial;
    finding3_o.is_lower_bound <= $signed(score) >= $signed(turn2_o.beta);
    finding3_o.hint <= by_move_q2 ? {progress_q2.move.mover, progress_q2.move.to} : facts_q2.hint;
    finding3_o.black <= facts_q2.origin.black;
    finding3_o.move <=
        by_move_q2 ? {progress_q2.move.kind, progress_q2.move.to, progress_q2.move.from} : '0;
  end
endmodule
