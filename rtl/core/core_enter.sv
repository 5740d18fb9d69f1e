// Stages 7 to 15: gathers what is known of the new position, and decides whether it is a leaf. If
// not, the slot moves down to it, and its facts go straight to the next turn's first stage.
`default_nettype none

module core_enter (
  input  logic                clk_i,
  input  core_pkg::job_word_t word_i,
  input  core_pkg::weight_t   weight_i,
  input  core_pkg::turn_t     turn9_i,
  input  core_pkg::turn_t     turn13_i,
  input  logic                enters7_i,
  input  core_pkg::origin_t   origin7_i,
  input  core_pkg::parent_t   parent7_i,
  input  logic [63:0]         own_pawns7_i,
  // Move generation
  output core_pkg::origin_t   origin8_o,
  output logic                black9_o,
  input  logic                is_illegal9_i,
  input  logic                in_check9_i,
  input  logic [1:0]          may_castle9_i,
  output logic                recaptures10_o,
  output logic [5:0]          last_to10_o,
  input  logic [3:0]          victims11_i,
  input  logic                has_check11_i,
  // Repetitions and the hash table
  input  logic [63:0]         piece_key9_i,
  output logic                is_legal10_o,
  output logic                probes10_o,
  output logic [4:0]          ply10_o,
  output logic [4:0]          past10_o,
  output logic [63:0]         key10_o,
  input  logic                repeats12_i,
  input  logic                found13_i,
  input  core_pkg::entry_t    entry13_i,
  // The crew
  output logic                has_child10_o,
  output logic                may_defer10_o,
  output logic [4:0]          depth10_o,
  input  logic                is_taken13_i,
  input  logic                is_recalled13_i,
  // The evaluation
  input  logic [6:0]          own_force9_i,
  input  logic [14:0]         residual10_i,  // for White
  input  logic signed [15:0]  eval14_i,
  // For the counters: a node other than the root, and one of perft's leaves
  output logic                is_node13_o,
  output logic                is_counted13_o,
  // The outcome
  output logic                is_root15_o,
  output logic                descends15_o,
  output logic                asks15_o,  // the annex about the node, and stays where it is
  output core_pkg::news_t     news15_o,
  output core_pkg::facts_t    facts15_o
);
  localparam int CastlingKeysAt = 768, PassantKeysAt = 772, SideKeyAt = 780;

  // Stages 7 and 8

  logic [7:0] beside_passed;
  logic enters9, unused;
  core_pkg::origin_t origin_q9;
  core_pkg::parent_t parent9;
  assign unused = ^{own_pawns7_i, turn9_i, turn13_i, entry13_i.check};
  assign beside_passed = own_pawns7_i[39:32] << 1 | own_pawns7_i[39:32] >> 1;
  core_delay #(.Width($bits(parent9) + 1), .Stages(2)) parent_to_9 (
    .clk_i, .value_i({enters7_i, parent7_i}), .value_o({enters9, parent9})
  );
  always_ff @(posedge clk_i) begin
    origin8_o <= origin7_i;
    origin8_o.passant <= origin7_i.passant && beside_passed[origin7_i.passant_file];
    origin_q9 <= origin8_o;
  end
  assign black9_o = origin_q9.black;

  // Stage 9

  localparam logic [63:0] SideKey = core_pkg::zobrist(10'(SideKeyAt));
  logic [255:0] castling_keys;
  logic [511:0] passant_keys;
  for (genvar i = 0; i < 8; i++) begin : g_key
    localparam logic [63:0] Passant = core_pkg::zobrist(10'(PassantKeysAt + i));
    localparam logic [63:0] Castling = core_pkg::zobrist(10'(CastlingKeysAt + i % 4));
    assign passant_keys[64*i+:64] = Passant;
    if (i < 4) begin : g_castling
      assign castling_keys[64*i+:64] = Castling;
    end
  end

  logic [3:0] rights;
  logic [63:0] key;
  assign rights = origin_q9.black ? {origin_q9.castling[1:0], origin_q9.castling[3:2]} :
      origin_q9.castling;
  always_comb begin
    key = piece_key9_i ^ (origin_q9.black ? SideKey : '0);
    for (int i = 0; i < 4; i++) if (rights[i]) key ^= castling_keys[64*i+:64];
    if (origin_q9.passant) key ^= passant_keys[{origin_q9.passant_file, 6'b0}+:64];
  end

  logic signed [5:0] depth9;
  logic [4:0] ply9;
  logic at_horizon9;
  assign depth9 = origin_q9.depth;
  assign at_horizon9 = depth9 <= 6'sd0;
  assign ply9 = turn9_i.ply + {4'b0, !parent9.is_none};

  core_pkg::facts_t facts_q10;
  logic [15:0] grandparent_eval_q10;
  logic signed [15:0] beta_q10;
  logic is_root_q10, is_no_node_q10, is_drawn_q10, is_counted_q10, at_limit_q10, may_pass_q10;
  always_ff @(posedge clk_i) begin
    facts_q10 <= '0;
    facts_q10.key <= key;
    facts_q10.parent_eval <= parent9.eval;
    facts_q10.origin <= origin_q9;
    // A check gets back a ply of its reduction.
    facts_q10.origin.depth <= depth9 + {5'b0, in_check9_i && parent9.reduced};
    facts_q10.hint <= parent9.hint;
    facts_q10.may_castle <= may_castle9_i;
    facts_q10.in_check <= in_check9_i;
    facts_q10.quiescent <= at_horizon9 && !in_check9_i;
    facts_q10.expired <= !parent9.is_none && !turn9_i.perft &&
                         origin_q9.rule50 >= 7'(wire_pkg::CORE_FIFTY_MOVES);
    grandparent_eval_q10 <= parent9.parent_eval;
    beta_q10 <= parent9.is_none ? turn9_i.beta : 16'd1 - turn9_i.beta;
    {is_root_q10, is_drawn_q10} <= {parent9.is_none, parent9.expired};
    is_no_node_q10 <= parent9.passed || turn9_i.resumes;
    is_counted_q10 <= turn9_i.perft && at_horizon9;
    at_limit_q10 <= ply9 == turn9_i.ply_limit;
    may_pass_q10 <= turn9_i.features.null_move && !parent9.is_none && !parent9.passed &&
                    own_force9_i != '0;
    // A root is let through whatever its position, so that every job starts.
    is_legal10_o <= enters9 && (parent9.is_none || !is_illegal9_i);
    probes10_o <= enters9 && turn9_i.features.hash && !parent9.is_none && !at_horizon9 &&
                  ply9 != turn9_i.ply_limit;
    may_defer10_o <= parent9.may_defer && !at_horizon9;
    ply10_o <= ply9;
    past10_o <= parent9.is_none || turn9_i.perft ? '0 : origin_q9.past;
    recaptures10_o <= turn9_i.features.quiescence_limit && !in_check9_i &&
                      depth9 == 6'(-wire_pkg::CORE_RECAPTURE_PLIES);
  end
  assign has_child10_o = is_legal10_o && !is_root_q10;
  assign depth10_o = facts_q10.origin.depth[4:0];
  assign key10_o = facts_q10.key;
  assign last_to10_o = facts_q10.hint.to;

  // Stage 12

  core_pkg::facts_t facts12, facts_q13;
  logic [15:0] grandparent_eval14;
  logic signed [15:0] beta12, beta_q13;
  logic [14:0] residual12;
  logic is_legal12, is_root12, is_no_node12, is_drawn12, is_counted12, at_limit12, may_pass12;
  core_delay #(.Width($bits(facts12)), .Stages(2)) facts_to_12 (
    .clk_i, .value_i(facts_q10), .value_o(facts12)
  );
  core_delay #(.Width(38), .Stages(2)) flags_to_12 (
    .clk_i,
    .value_i({beta_q10, residual10_i, is_legal10_o, is_root_q10, is_no_node_q10, is_drawn_q10,
              is_counted_q10, at_limit_q10, may_pass_q10}),
    .value_o({beta12, residual12, is_legal12, is_root12, is_no_node12, is_drawn12, is_counted12,
              at_limit12, may_pass12})
  );
  logic may_ask13;
  core_delay #(.Stages(4)) asking (
    .clk_i, .value_i(parent9.may_ask && turn9_i.uses_annex), .value_o(may_ask13)
  );
  core_delay #(.Width(16), .Stages(4)) grandparent (
    .clk_i, .value_i(grandparent_eval_q10), .value_o(grandparent_eval14)
  );

  logic signed [15:0] residual_q13;
  logic is_legal_q13, is_root_q13, draws_q13, at_limit_q13, may_pass_q13;
  always_ff @(posedge clk_i) begin
    facts_q13 <= facts12;
    {beta_q13, is_legal_q13, is_root_q13} <= {beta12, is_legal12, is_root12};
    {at_limit_q13, may_pass_q13} <= {at_limit12, may_pass12};
    draws_q13 <= is_counted12 || repeats12_i || is_drawn12 ||
                 (facts12.expired && !facts12.in_check);
    residual_q13 <= facts12.origin.black ? 16'd0 - 16'($signed(residual12)) :
                                           16'($signed(residual12));
    is_node13_o <= is_legal12 && !is_root12 && !is_no_node12;
    is_counted13_o <= is_legal12 && is_counted12;
  end

  // A node's margins are read a stage early.
  localparam int MarginBits = wire_pkg::WIRE_MARGIN_BITS;
  logic [34:0] futility12, futility_q13;
  core_margin #(.Row(wire_pkg::WIRE_ROW_FUTILITY), .Bits(35)) futility (
    .clk_i, .weight_i, .depth_i(facts12.origin.depth[4:0]), .value_o(futility12)
  );
  always_ff @(posedge clk_i) futility_q13 <= futility12;

  logic [3*MarginBits-1:0] shortfalls_q;
  logic [MarginBits-1:0] behind_q;
  always_ff @(posedge clk_i) begin
    if (weight_i.valid && weight_i.select == 6'(wire_pkg::WIRE_TABLE_MARGINS)) begin
      if (weight_i.address[8:5] == 4'(wire_pkg::WIRE_ROW_SHORTFALLS))
        shortfalls_q <= weight_i.data[0+:3*MarginBits];
      if (weight_i.address[8:5] == 4'(wire_pkg::WIRE_ROW_BEHIND))
        behind_q <= weight_i.data[0+:MarginBits];
    end
  end

  // Stage 13

  logic [15:0] job_bias;
  core_job_field #(.At(wire_pkg::WIRE_BIAS_AT), .Bits(16)) biases (
    .clk_i, .word_i, .slot_i(turn13_i.holder), .value_o(job_bias)
  );

  logic signed [5:0] depth13;
  logic [15:0] surplus, lesser_surplus, hope, pawn_shortfall, minor_shortfall, rook_shortfall;
  logic hash_cuts, may_guess, may_cut, may_be_futile, skips_victims;
  assign depth13 = facts_q13.origin.depth;
  // The scores of another job, or generation, hold its bias.
  assign hash_cuts = found13_i && entry13_i.serial == turn13_i.serial &&
                     entry13_i.depth >= depth13[4:0] &&
                     ($signed(entry13_i.score) >= beta_q13) == entry13_i.is_lower_bound;
  assign surplus = 16'(futility_q13[wire_pkg::WIRE_SURPLUS_AT+:MarginBits]);
  assign lesser_surplus = 16'(futility_q13[wire_pkg::WIRE_IMPROVING_SURPLUS_AT+:MarginBits]);
  assign hope = 16'(futility_q13[wire_pkg::WIRE_HOPE_AT+:MarginBits]);
  assign pawn_shortfall = 16'(shortfalls_q[0+:MarginBits]);
  assign minor_shortfall = 16'(shortfalls_q[MarginBits+:MarginBits]);
  assign rook_shortfall = 16'(shortfalls_q[2*MarginBits+:MarginBits]);
  assign may_guess = !facts_q13.quiescent && !facts_q13.in_check && !core_pkg::is_mate(beta_q13);
  assign may_cut = may_guess && turn13_i.features.reverse_futility && !is_root_q13 &&
                   futility_q13[wire_pkg::WIRE_MAY_CUT_AT];
  assign may_be_futile = may_guess && turn13_i.features.futility &&
                         futility_q13[wire_pkg::WIRE_MAY_BE_FUTILE_AT];
  assign skips_victims = facts_q13.quiescent && turn13_i.features.futility;

  core_pkg::facts_t facts_q14, facts_q15;
  logic signed [15:0] bias_q14, beta_q14, surplus_q14, lesser_surplus_q14, hope_q14;
  logic [15:0] settled_score_q14, settled_score_q15;
  logic is_legal_q14, is_root_q14, is_partial_q14, is_settled_q14, at_limit_q14;
  logic may_be_futile_q14, may_pass_q14, skips_victims_q14, is_taken_q14, is_recalled_q14;
  logic is_unknown_q14;
  always_ff @(posedge clk_i) begin
    {facts_q14, beta_q14, is_legal_q14, at_limit_q14} <=
        {facts_q13, beta_q13, is_legal_q13, at_limit_q13};
    if (found13_i) facts_q14.hint <= entry13_i.hint;
    {is_taken_q14, is_recalled_q14} <= {is_taken13_i, is_recalled13_i};
    is_unknown_q14 <= may_ask13 && !found13_i && depth13 >= 6'(wire_pkg::CORE_ANNEX_DEPTH);
    is_settled_q14 <= draws_q13 || hash_cuts;
    settled_score_q14 <= draws_q13 ? '0 : entry13_i.score;
    is_root_q14 <= is_root_q13 && is_legal_q13;
    is_partial_q14 <= is_root_q13 && turn13_i.is_partial;
    bias_q14 <= turn13_i.ply[0] || is_root_q13 ? residual_q13 + job_bias : residual_q13 - job_bias;
    {surplus_q14, lesser_surplus_q14, hope_q14} <= {surplus, lesser_surplus, hope};
    {may_be_futile_q14, skips_victims_q14} <= {may_be_futile, skips_victims};
    may_pass_q14 <= may_guess && may_pass_q13 && depth13 >= 6'(wire_pkg::CORE_NULL_MOVE_DEPTH);
  end

  // The next turn's address hangs on whether the node is a leaf, and needs all of stage 15 to reach
  // the stack's RAMs. So the thresholds for a leaf are ready before the evaluation is.
  localparam logic signed [15:0] Highest = 16'sh7FFF, Lowest = -Highest;

  logic [3:0] victims13;
  logic has_check13;
  core_delay #(.Width(5), .Stages(2)) forcing (
    .clk_i, .value_i({victims11_i, has_check11_i}), .value_o({victims13, has_check13})
  );

  logic [15:0] shortfall;
  logic signed [15:0] leaf_from_q14, improving_leaf_from_q14, leaf_below_q14;
  assign shortfall = !facts_q13.quiescent ? hope : victims13[2] ? rook_shortfall :
                     victims13[1] ? minor_shortfall : pawn_shortfall;
  always_ff @(posedge clk_i) begin
    leaf_from_q14 <= may_cut ? beta_q13 + surplus : facts_q13.quiescent ? beta_q13 : Highest;
    improving_leaf_from_q14 <= may_cut ? beta_q13 + lesser_surplus : Highest;
    if (facts_q13.quiescent && victims13 == '0) begin
      leaf_below_q14 <= Highest;
    end else if ((skips_victims && !victims13[3]) ||
                 (may_be_futile && victims13 == '0 && !has_check13)) begin
      leaf_below_q14 <= beta_q13 - shortfall;
    end else begin
      leaf_below_q14 <= Lowest;
    end
  end

  // Stage 14: the evaluation arrives.

  logic signed [16:0] biased;
  logic signed [15:0] eval;
  logic has_risen, cuts;
  assign biased = 17'(eval14_i) + 17'(bias_q14);
  assign eval = biased > 17'(core_pkg::EvalMax) ? core_pkg::EvalMax :
                biased < 17'(-core_pkg::EvalMax) ? -core_pkg::EvalMax : biased[15:0];
  assign has_risen = eval > $signed(grandparent_eval14);
  assign cuts = eval >= leaf_from_q14 || (has_risen && eval >= improving_leaf_from_q14);

  logic signed [15:0] eval_q15, beta_q15, futile_below_q15;
  logic signed [15:0] behind_below_q15, pawn_below_q15, minor_below_q15, rook_below_q15;
  logic signed [15:0] surplus_q15, lesser_surplus_q15, hope_q15;
  logic is_child_q15, is_settled_q15, at_limit_q15, improving_q15, cuts_q15, is_leaf_q15;
  logic may_be_futile_q15, may_pass_q15, skips_victims_q15, is_partial_q15, may_descend_q15;
  logic is_child14, is_taken_q15;
  assign is_child14 = is_legal_q14 && !is_root_q14 && !is_recalled_q14;
  always_ff @(posedge clk_i) begin
    eval_q15 <= eval;
    {cuts_q15, is_partial_q15} <= {cuts, is_partial_q14};
    improving_q15 <= is_root_q14 || (!facts_q14.in_check && has_risen);
    is_leaf_q15 <= is_settled_q14 || at_limit_q14 || cuts || eval < leaf_below_q14;
    {is_child_q15, is_taken_q15} <= {is_child14, is_taken_q14};
    may_descend_q15 <= is_child14 && !is_taken_q14 && !is_unknown_q14;
    {facts_q15, beta_q15, settled_score_q15} <= {facts_q14, beta_q14, settled_score_q14};
    {is_root15_o, is_settled_q15, at_limit_q15} <= {is_root_q14, is_settled_q14, at_limit_q14};
    futile_below_q15 <= beta_q14 - hope_q14;
    behind_below_q15 <= beta_q14 - 16'(behind_q);
    pawn_below_q15 <= beta_q14 - pawn_shortfall;
    minor_below_q15 <= beta_q14 - minor_shortfall;
    rook_below_q15 <= beta_q14 - rook_shortfall;
    {surplus_q15, lesser_surplus_q15, hope_q15} <= {surplus_q14, lesser_surplus_q14, hope_q14};
    {may_be_futile_q15, may_pass_q15, skips_victims_q15} <=
        {may_be_futile_q14, may_pass_q14, skips_victims_q14};
  end

  // Stage 15

  logic [1:0] least_victim;
  logic futile;
  assign futile = may_be_futile_q15 && eval_q15 < futile_below_q15;
  assign least_victim = !skips_victims_q15 ? 2'd0 : eval_q15 < rook_below_q15 ? 2'd3 :
                        eval_q15 < minor_below_q15 ? 2'd2 : {1'b0, eval_q15 < pawn_below_q15};

  assign descends15_o = may_descend_q15 && !is_leaf_q15;
  assign asks15_o = is_child_q15 && !is_leaf_q15 && !is_taken_q15 && !may_descend_q15;
  assign news15_o.is_new = descends15_o || is_root15_o;
  assign news15_o.has_answer = is_child_q15 && is_leaf_q15;
  assign news15_o.is_deferred = is_child_q15 && !is_leaf_q15 && is_taken_q15;
  assign news15_o.wants_pass = may_pass_q15 && eval_q15 >= beta_q15;
  assign news15_o.closed = is_leaf_q15;
  assign news15_o.child_beta = beta_q15;
  assign news15_o.score = is_settled_q15 ? settled_score_q15 :
                          at_limit_q15 || facts_q15.quiescent ? eval_q15 :
                          cuts_q15 ? eval_q15 - (improving_q15 ? lesser_surplus_q15 : surplus_q15) :
                          futile ? eval_q15 + hope_q15 :
                          is_partial_q15 ? -core_pkg::EvalMax : core_pkg::NoScore;
  always_comb begin
    facts15_o = facts_q15;
    facts15_o.eval = facts_q15.in_check ? core_pkg::NoScore : eval_q15;
    facts15_o.least_victim = least_victim;
    facts15_o.futile = futile;
    facts15_o.improving = improving_q15;
    facts15_o.behind = !facts_q15.in_check && eval_q15 < behind_below_q15;
  end
endmodule
