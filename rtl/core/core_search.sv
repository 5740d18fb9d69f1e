// The ring: sixteen stages, with a slot in each. A slot's turn takes it once round, and makes one
// move or leaves one node. A number in a signal's name is the stage in which it holds.
// docs/core.md draws the ring, and host/core/model.c takes the same turns.
`default_nettype none

module core_search #(
  parameter logic Small = 1'b0
) (
  input  logic                clk_i,
  input  logic                rst_ni,
  input  logic                forget_i,  // while the address counts through all its values
  input  logic [11:0]         forget_address_i,
  input  core_pkg::weight_t   weight_i,
  // Jobs, with a bit for each slot
  input  core_pkg::job_word_t word_i,
  input  logic [15:0]         pending_i,
  input  logic [15:0]         cancelled_i,
  // Advice from the host, and entries for it
  input  logic                entry_valid_i,
  output logic                entry_ready_o,
  input  core_pkg::finding_t  entry_i,
  input  logic                residual_valid_i,
  output logic                residual_ready_o,
  input  core_pkg::residual_t residual_i,
  output logic                report_valid_o,
  input  logic                report_ready_i,
  output core_pkg::finding_t  report_o,
  // A result is offered for one cycle in sixteen, until it is taken
  output logic                result_valid_o,
  input  logic                result_ready_i,
  output logic [3:0]          result_slot_o,
  output core_pkg::result_t   result_o,
  // The annex's memory
  output logic                memory_valid_o,
  input  logic                memory_ready_i,
  output logic                memory_writes_o,
  output logic [21:0]         memory_address_o,
  output logic [63:0]         memory_data_o,
  input  logic                memory_answers_i,
  input  logic [63:0]         memory_data_i
);
  core_pkg::turn_t turn_q0, turn1, turn2, turn3, turn6, turn7, turn8, turn9, turn10, turn13;
  core_pkg::turn_t turn15;
  core_pkg::news_t news_q0, news15;
  core_pkg::facts_t facts0, facts1, facts3, facts6, facts15;
  core_pkg::progress_t progress0, progress1, progress3, progress6, progress7;
  core_pkg::board_t board0, board_q1, board3, board6, board7, board_q8;
  core_pkg::grades_t grades0, grades_q1, grades3, grades10;
  core_pkg::skips_t skips1, skips3;
  core_pkg::hint_t killer0, killer_q1, target3;
  core_pkg::finding_t finding3, finding10;
  core_pkg::entry_t entry13;
  logic [63:0] todo0, todo_q1, todo3, todo6, todo7, targets11;
  logic [8:0] next_address15, address7;
  logic [2:0] action3, action6;
  logic active_q1, teaches1, refutes1, repeats2, has_aggressor2, has_target2, is_hinted3, stores3;
  logic saves7, makes7, enters7, enters_q8, unused;
  assign unused = ^{turn1, turn7, turn8, turn10, facts1, progress1};

  core_delay #(.Width($bits(turn3)), .Stages(3)) to_6 (.clk_i, .value_i(turn3), .value_o(turn6));
  core_delay #(.Width($bits(turn3)), .Stages(3)) to_13 (.clk_i, .value_i(turn10), .value_o(turn13));
  always_ff @(posedge clk_i) begin
    turn7 <= turn6;
    turn8 <= turn7;
    turn9 <= turn8;
    turn10 <= turn9;
  end

  // Choosing a move

  core_stack stack (
    .clk_i, .makes7_i(makes7), .address7_i(address7), .board7_i(board7), .grades10_i(grades10),
    .targets11_i(targets11), .facts15_i(facts15), .is_new15_i(news15.is_new), .saves7_i(saves7),
    .parent_address7_i({turn7.slot, turn7.ply}), .progress7_i(progress7), .todo7_i(todo7),
    .reads15_i(turn15.phase != core_pkg::Idle), .next_address15_i(next_address15),
    .facts0_o(facts0), .progress0_o(progress0), .board0_o(board0), .grades0_o(grades0),
    .todo0_o(todo0)
  );

  always_ff @(posedge clk_i) begin
    active_q1 <= turn_q0.phase != core_pkg::Idle;
    board_q1 <= board0;
    grades_q1 <= grades0;
    todo_q1 <= todo0;
    killer_q1 <= killer0;
  end

  logic [3:0] joined2;
  logic is_dismissed1, ends2, joins2, defers3, starts_own15;
  core_crews crews (
    .clk_i, .forget_i, .pending_i, .turn1_i(turn1), .is_dismissed1_o(is_dismissed1),
    .turn2_i(turn2), .ends2_i(ends2), .joins2_o(joins2), .joined2_o(joined2), .turn15_i(turn15),
    .starts_own15_o(starts_own15)
  );

  core_fold fold (
    .clk_i, .forget_i, .word_i, .weight_i, .cancelled_i,
    .is_dismissed1_i(is_dismissed1), .turn2_o(turn2), .ends2_o(ends2), .joins2_i(joins2),
    .joined2_i(joined2), .defers3_o(defers3),
    .turn0_i(turn_q0), .news0_i(news_q0),
    .facts0_i(facts0), .progress0_i(progress0), .turn1_o(turn1), .facts1_o(facts1),
    .progress1_o(progress1), .skips1_o(skips1), .repeats2_o(repeats2),
    .has_aggressor2_i(has_aggressor2), .has_target2_i(has_target2), .teaches1_o(teaches1),
    .refutes1_o(refutes1), .turn3_o(turn3), .action3_o(action3), .facts3_o(facts3),
    .progress3_o(progress3), .skips3_o(skips3), .stores3_o(stores3), .finding3_o(finding3)
  );

  core_victim victim (
    .clk_i, .active1_i(active_q1), .board1_i(board_q1), .grades1_i(grades_q1), .todo1_i(todo_q1),
    .facts1_i(facts1), .skips1_i(skips1), .last_to1_i(progress1.move.to), .repeats2_i(repeats2),
    .killer1_i({turn1.features.killers ? killer_q1.mover : core_pkg::NoType, killer_q1.to}),
    .has_aggressor2_o(has_aggressor2), .has_target2_o(has_target2), .target3_o(target3),
    .is_hinted3_o(is_hinted3), .board3_o(board3), .grades3_o(grades3), .todo3_o(todo3)
  );

  logic [2:0] mover6, victim6;
  logic [5:0] from6, to6;
  logic is_favourite6, is_urgent6, is_safe6, is_passant6, is_castling6;
  core_aggressor aggressor (
    .clk_i, .action3_i(action3), .exchanges3_i(turn3.features.exchanges), .facts3_i(facts3),
    .skips3_i(skips3), .target3_i(target3), .is_hinted3_i(is_hinted3), .board3_i(board3),
    .grades3_i(grades3), .todo3_i(todo3), .mover6_o(mover6), .from6_o(from6), .to6_o(to6),
    .victim6_o(victim6), .is_favourite6_o(is_favourite6), .is_passant6_o(is_passant6),
    .is_castling6_o(is_castling6), .is_urgent6_o(is_urgent6), .is_safe6_o(is_safe6),
    .board6_o(board6), .todo6_o(todo6)
  );
  core_delay #(.Width($bits(facts3)), .Stages(3)) facts_to_6 (
    .clk_i, .value_i(facts3), .value_o(facts6)
  );
  core_delay #(.Width($bits(progress3) + 3), .Stages(3)) progress_to_6 (
    .clk_i, .value_i({action3, progress3}), .value_o({action6, progress6})
  );

  logic [63:0] deferred6;
  logic [5:0] deferred_count6;
  logic has_deferred6;
  core_deferrals deferrals (
    .clk_i, .address3_i({turn3.slot, turn3.ply}), .defers3_i(defers3), .progress3_i(progress3),
    .has_deferred6_o(has_deferred6), .targets6_o(deferred6), .count6_o(deferred_count6)
  );

  // Making it

  core_pkg::load_t load6;
  logic [31:0] old_key5, old_key10;
  logic [4:0] age5, age10;
  logic loads5, loads10;
  core_loader loader (
    .clk_i, .word_i, .turn3_i(turn3), .load6_o(load6), .key_valid5_o(loads5), .key_age5_o(age5),
    .key5_o(old_key5)
  );
  core_delay #(.Width(38), .Stages(5)) old_keys (
    .clk_i, .value_i({loads5, age5, old_key5}), .value_o({loads10, age10, old_key10})
  );

  logic [17:0] lateness3, lateness6;
  core_margin #(.Row(wire_pkg::WIRE_ROW_LATE_MOVES), .At(wire_pkg::WIRE_LATENESS_AT), .Bits(18))
      lateness (.clk_i, .weight_i, .depth_i(facts3.origin.depth[4:0]), .value_o(lateness3));
  core_delay #(.Width(18), .Stages(3)) lateness_to_6 (
    .clk_i, .value_i(lateness3), .value_o(lateness6)
  );

  core_pkg::change_t change7;
  core_pkg::origin_t origin7, origin8;
  core_pkg::parent_t parent7;
  core_make make (
    .clk_i, .turn6_i(turn6), .action6_i(action6), .facts6_i(facts6), .progress6_i(progress6),
    .load6_i(load6), .lateness6_i(lateness6), .has_deferred6_i(has_deferred6),
    .deferred6_i(deferred6), .deferred_count6_i(deferred_count6),
    .mover6_i(mover6), .from6_i(from6), .to6_i(to6), .victim6_i(victim6),
    .is_favourite6_i(is_favourite6), .is_passant6_i(is_passant6), .is_castling6_i(is_castling6),
    .is_urgent6_i(is_urgent6), .is_safe6_i(is_safe6), .board6_i(board6), .todo6_i(todo6),
    .saves7_o(saves7), .progress7_o(progress7), .todo7_o(todo7), .change7_o(change7),
    .makes7_o(makes7), .enters7_o(enters7), .address7_o(address7), .board7_o(board7),
    .origin7_o(origin7), .parent7_o(parent7)
  );

  logic [19:0] excess10, endgame10;
  logic [6:0] own_force9, enemy_force9;
  logic [63:0] piece_key9;
  logic [14:0] residual10;
  logic [9:0] residual_gain9;
  logic [15:0] eval14;
  core_residuals residuals (
    .clk_i, .forget_i, .forget_address_i(forget_address_i[9:0]), .given_valid_i(residual_valid_i),
    .given_ready_o(residual_ready_o), .given_i(residual_i), .change7_i(change7),
    .gain9_o(residual_gain9)
  );
  core_sums sums (
    .clk_i, .weight_i, .change7_i(change7), .excess10_o(excess10), .endgame10_o(endgame10),
    .own_force9_o(own_force9), .enemy_force9_o(enemy_force9), .piece_key9_o(piece_key9),
    .residual_gain9_i(residual_gain9), .residual10_o(residual10)
  );

  logic [63:0] skipped10;
  logic is_excluded9;
  core_root_moves root_moves (
    .clk_i, .word_i, .holder7_i(turn7.holder), .moves_from_root7_i(saves7 && turn7.ply == '0),
    .squares7_i({progress7.move.to, progress7.move.from}), .is_excluded9_o(is_excluded9),
    .holder9_i(turn9.holder), .is_root9_i(turn9.phase == core_pkg::Loading),
    .skipped10_o(skipped10)
  );

  // Looking at the new position

  core_pkg::pieces_t pieces7, pieces8;
  core_pkg::sight_t ours8, theirs8;
  always_ff @(posedge clk_i) begin
    enters_q8 <= enters7;
    board_q8 <= board7;
  end
  core_pieces spread7 (.board_i(board7), .pieces_o(pieces7));
  core_pieces spread8 (.board_i(board_q8), .pieces_o(pieces8));
  core_sight #(.IsMover(1'b1)) own_sight (
    .clk_i, .enters7_i(enters7), .pieces7_i(pieces7), .sight8_o(ours8)
  );
  core_sight #(.IsMover(1'b0)) enemy_sight (
    .clk_i, .enters7_i(enters7), .pieces7_i(pieces7), .sight8_o(theirs8)
  );

  core_eval #(.Small(Small)) eval (
    .clk_i, .weight_i, .change7_i(change7), .enters7_i(enters7), .pieces7_i(pieces7),
    .pieces8_i(pieces8), .ours8_i(ours8), .theirs8_i(theirs8), .excess10_i(excess10),
    .endgame10_i(endgame10), .own_force9_i(own_force9), .enemy_force9_i(enemy_force9),
    .eval14_o(eval14)
  );

  logic [383:0] liked9;
  logic black9;
  core_history history (
    .clk_i, .forget_i, .forget_address_i(forget_address_i[10:0]),
    .teaches1_i(teaches1), .refutes1_i(refutes1),
    .address1_i({turn1.slot, turn1.ply}), .black1_i(facts1.origin.black),
    .depth1_i(facts1.origin.depth[4:0]), .move1_i({progress1.move.mover, progress1.move.to}),
    .next_address_i(next_address15), .killer0_o(killer0), .side9_i({turn9.slot, black9}),
    .liked9_o(liked9)
  );

  logic [5:0] last_to10;
  logic [3:0] victims11;
  logic [1:0] may_castle9;
  logic is_illegal9, in_check9, recaptures10, has_check11;
  core_targets targets (
    .clk_i, .enters8_i(enters_q8), .pieces8_i(pieces8), .ours8_i(ours8), .theirs8_i(theirs8),
    .origin8_i(origin8), .exchanges8_i(turn8.features.exchanges), .is_illegal9_o(is_illegal9),
    .in_check9_o(in_check9), .may_castle9_o(may_castle9), .history9_i(turn9.features.history),
    .liked9_i(liked9), .grades10_o(grades10), .recaptures10_i(recaptures10),
    .last_to10_i(last_to10), .targets11_o(targets11), .victims11_o(victims11),
    .skipped10_i(skipped10), .has_check11_o(has_check11)
  );

  logic [63:0] key10;
  logic [4:0] ply10, past10;
  logic is_legal10, probes10, stores10, repeats12, found13;
  core_repetition repetition (
    .clk_i, .slot10_i(turn10.slot), .loads10_i(loads10), .age10_i(age10), .old_key10_i(old_key10),
    .enters10_i(is_legal10), .ply10_i(ply10), .past10_i(past10), .key10_i(key10[31:0]),
    .repeats12_o(repeats12)
  );
  core_findings findings (
    .clk_i, .forget_i, .word_i, .stores3_i(stores3), .slot3_i(turn3.slot), .finding3_i(finding3),
    .slot9_i(turn9.slot), .holder9_i(turn9.holder), .stores10_o(stores10),
    .finding10_o(finding10), .report_valid_o, .report_ready_i, .report_o
  );

  core_pkg::finding_t fetched;
  logic asks15, fetched_valid, takes_entry;
  core_annex annex (
    .clk_i, .forget_i,
    .stores_i(stores10 && turn10.uses_annex &&
              finding10.depth >= 5'(wire_pkg::CORE_ANNEX_DEPTH)),
    .stored_i(finding10), .asks_i(asks15), .key_i(facts15.key),
    .fetched_valid_o(fetched_valid), .fetched_ready_i(takes_entry), .fetched_o(fetched),
    .memory_valid_o, .memory_ready_i, .memory_writes_o, .memory_address_o, .memory_data_o,
    .memory_answers_i, .memory_data_i
  );
  assign entry_ready_o = takes_entry && !fetched_valid;
  core_hash hash (
    .clk_i, .forget_i, .forget_address_i, .slot10_i(turn10.slot), .shares10_i(turn10.shares),
    .stores10_i(stores10), .finding10_i(finding10), .probes10_i(probes10), .key10_i(key10),
    .given_valid_i(fetched_valid || entry_valid_i), .given_ready_o(takes_entry),
    .given_i(fetched_valid ? fetched : entry_i), .found13_o(found13), .entry13_o(entry13)
  );

  logic [15:0] recalled_score13;
  logic [4:0] depth10, resumed_ply13;
  logic has_child10, may_defer10, is_taken13, is_recalled13;
  core_paths paths (
    .clk_i, .turn10_i(turn10), .has_child10_i(has_child10), .may_defer10_i(may_defer10),
    .key10_i(key10), .depth10_i(depth10), .is_taken13_o(is_taken13), .stores10_i(stores10),
    .finding10_i(finding10), .is_recalled13_o(is_recalled13), .resumed_ply13_o(resumed_ply13),
    .score13_o(recalled_score13)
  );

  logic is_node13, is_counted13, is_root15, descends15;
  core_enter enter (
    .clk_i, .word_i, .weight_i, .residual10_i(residual10),
    .turn9_i(turn9), .turn13_i(turn13), .enters7_i(enters7), .origin7_i(origin7),
    .parent7_i(parent7), .own_pawns7_i(pieces7.pawns & pieces7.own), .origin8_o(origin8),
    .black9_o(black9), .is_illegal9_i(is_illegal9 || is_excluded9), .in_check9_i(in_check9),
    .may_castle9_i(may_castle9), .recaptures10_o(recaptures10), .last_to10_o(last_to10),
    .victims11_i(victims11), .has_check11_i(has_check11), .piece_key9_i(piece_key9),
    .is_legal10_o(is_legal10), .probes10_o(probes10), .ply10_o(ply10), .past10_o(past10),
    .key10_o(key10), .repeats12_i(repeats12), .found13_i(found13), .entry13_i(entry13),
    .has_child10_o(has_child10), .may_defer10_o(may_defer10), .depth10_o(depth10),
    .is_taken13_i(is_taken13), .is_recalled13_i(is_recalled13),
    .own_force9_i(own_force9), .eval14_i(eval14), .is_node13_o(is_node13),
    .is_counted13_o(is_counted13), .is_root15_o(is_root15), .descends15_o(descends15),
    .asks15_o(asks15), .news15_o(news15), .facts15_o(facts15)
  );

  // Ending the turn

  logic [30:0] conclusion13;
  logic [15:0] score15;
  logic [4:0] risen_ply15;
  logic concludes13, rises15;
  core_delay #(.Width(32), .Stages(7)) conclusion_to_13 (
    .clk_i,
    .value_i({action6 == core_pkg::Conclude, progress6.move.kind, progress6.move.to,
              progress6.move.from, progress6.best}),
    .value_o({concludes13, conclusion13})
  );
  // A slot rises to its node's parent, or to wherever it is recalled, with a score from below.
  core_delay #(.Width(22), .Stages(2)) rise_to_15 (
    .clk_i,
    .value_i(is_recalled13 ? {1'b1, resumed_ply13, recalled_score13} :
                             {concludes13, turn13.ply - {4'b0, concludes13}, conclusion13[15:0]}),
    .value_o({rises15, risen_ply15, score15})
  );
  core_tally tally (
    .clk_i, .word_i, .turn13_i(turn13), .is_node13_i(is_node13), .is_counted13_i(is_counted13),
    .answer13_i({1'b0, conclusion13}), .turn15_o(turn15), .result15_o(result_o)
  );
  assign result_valid_o = turn15.phase == core_pkg::Replying;
  assign result_slot_o = turn15.holder;

  logic [15:0] other_beta;
  logic [4:0] next_ply;
  logic changes_side;
  assign next_ply = descends15 ? turn15.ply + 5'd1 : risen_ply15;
  assign next_address15 = {turn15.slot, next_ply};
  assign other_beta = 16'd1 - turn15.beta;
  assign changes_side = risen_ply15[0] != turn15.ply[0];

  always_ff @(posedge clk_i) begin
    turn_q0 <= turn15;
    turn_q0.slot <= rst_ni ? turn_q0.slot + 4'd1 : '0;
    turn_q0.ply <= next_ply;
    if (descends15 || changes_side) turn_q0.beta <= other_beta;
    if (is_root15 && turn15.phase == core_pkg::Loading) turn_q0.phase <= core_pkg::Searching;
    if (result_valid_o && result_ready_i) turn_q0.phase <= core_pkg::Idle;
    turn_q0.starts <= starts_own15 || turn15.joins;
    if (starts_own15 || turn15.joins) turn_q0.phase <= core_pkg::Loading;
    if (starts_own15) turn_q0.holder <= turn15.slot;
    {turn_q0.pauses, turn_q0.resumes} <= {asks15, turn15.pauses && !rises15};
    news_q0 <= news15;
    if (rises15) begin
      news_q0.has_answer <= 1'b1;
      news_q0.child_beta <= changes_side ? turn15.beta : other_beta;
      news_q0.score <= score15;
    end
  end

`ifndef SYNTHESIS
  logic was_reset_q = 1'b0;
  always_ff @(posedge clk_i) begin
    was_reset_q <= was_reset_q || !rst_ni;
    if (was_reset_q && !forget_i) begin
      slots_keep_their_order: assert (turn15.slot == turn_q0.slot + 4'd1);
      only_a_search_descends: assert (!descends15 ||
                                      (turn15.phase == core_pkg::Searching && !rises15));
      stays_within_its_limit: assert (!descends15 || next_ply != turn15.ply_limit);
      leaving_the_root_ends: assert (!concludes13 || turn13.ply != '0 || turn13.ends);
    end
  end
`endif
endmodule
