// For any board, move and square, core_make leaves there what the Laws say, turned round.
`default_nettype none

module proof_make (
  input logic                clk_i,
  input logic [5:0]          square_i,
  input core_pkg::turn_t     turn_i,
  input logic [2:0]          action_i,
  input core_pkg::facts_t    facts_i,
  input core_pkg::progress_t progress_i,
  input logic [5:0]          from_i,
  input logic [5:0]          to_i,
  input logic                is_passant_i,
  input logic                is_castling_i,
  input core_pkg::board_t    board_i
);
  localparam logic [5:0] A1 = 6'd0, C1 = 6'd2, D1 = 6'd3, E1 = 6'd4, F1 = 6'd5, G1 = 6'd6,
                         H1 = 6'd7, A8 = 6'd56, H8 = 6'd63;

  logic [5:0] from, corner, crossed;
  logic [2:0] mover, victim, there, on_crossed, promotion;
  logic [4:0] unused_spec;
  logic picks, repeats, passes, is_board, is_own_mover, is_own_target, is_own_there;
  assign picks = action_i == core_pkg::NextTarget || action_i == core_pkg::NextAggressor;
  assign repeats = action_i == core_pkg::Replay || action_i == core_pkg::Promote;
  assign passes = action_i == core_pkg::Pass;
  assign from = picks ? from_i : progress_i.move.from;
  assign {corner, crossed} = to_i == G1 ? {H1, F1} : {A1, D1};
  spec_square at_from (
    .board_i, .square_i(from), .type_o(mover), .is_own_o(is_own_mover), .is_board_o(is_board)
  );
  spec_square at_to (
    .board_i, .square_i(to_i), .type_o(victim), .is_own_o(is_own_target),
    .is_board_o(unused_spec[0])
  );
  spec_square at_crossed (
    .board_i, .square_i(crossed), .type_o(on_crossed), .is_own_o(unused_spec[1]),
    .is_board_o(unused_spec[2])
  );
  spec_square at_square (
    .board_i, .square_i, .type_o(there), .is_own_o(is_own_there), .is_board_o(unused_spec[3])
  );

  // What the stages before it see to.
  logic promotes, castles, takes_passant, is_move;
  assign promotes = mover == core_pkg::Pawn && to_i >= A8;
  assign castles = mover == core_pkg::King && is_castling_i;
  assign takes_passant = mover == core_pkg::Pawn && is_passant_i;
  assign is_move = (picks || repeats) && is_own_mover && !is_own_target &&
      (!castles || (from == E1 && (to_i == G1 || to_i == C1) && on_crossed == core_pkg::NoType)) &&
      (!takes_passant || to_i[5:3] == 3'd5) &&
      (picks || (progress_i.move.mover == mover && progress_i.move.kind[2] == promotes)) &&
      (action_i != core_pkg::Promote || progress_i.move.kind > core_pkg::MovePromoteKnight);
  assign promotion = picks ? core_pkg::Queen :
      core_pkg::Knight + 3'(progress_i.move.kind[1:0]) - 3'(action_i == core_pkg::Promote);

  logic [2:0] man;
  logic is_theirs;
  always_comb begin
    {man, is_theirs} = {there, there != core_pkg::NoType && !is_own_there};
    if (!passes) begin
      if (square_i == to_i) {man, is_theirs} = {promotes ? promotion : mover, 1'b0};
      else if (castles && square_i == crossed) {man, is_theirs} = {core_pkg::Rook, 1'b0};
      else if (square_i == from || (castles && square_i == corner) ||
               (takes_passant && square_i == to_i - 6'd8))
        {man, is_theirs} = {core_pkg::NoType, 1'b0};
    end
  end

  logic [3:0] had, rights;
  logic [6:0] rule50;
  logic steps_twice;
  assign had = facts_i.origin.castling;
  assign rights = {had[1] && (passes || (from != E1 && from != A1 && to_i != E1 && to_i != A1)),
                   had[0] && (passes || (from != E1 && from != H1 && to_i != E1 && to_i != H1)),
                   had[3] && (passes || (from != A8 && to_i != A8)),
                   had[2] && (passes || (from != H8 && to_i != H8))};
  assign rule50 = passes ? facts_i.origin.rule50 :
                  mover == core_pkg::Pawn || victim != core_pkg::NoType ? '0 :
                  facts_i.origin.rule50 + 7'd1;
  assign steps_twice = !passes && mover == core_pkg::Pawn && from[5:3] == 3'd1 && to_i[5:3] == 3'd3;

  core_pkg::load_t no_load;
  assign no_load = '0;
  core_pkg::board_t child;
  core_pkg::origin_t origin;
  core_pkg::progress_t unused_progress;
  core_pkg::change_t unused_change;
  core_pkg::parent_t unused_parent;
  logic [63:0] unused_todo;
  logic [10:0] unused_stack;
  logic enters, unused_origin;
  assign unused_origin = ^origin;
  core_make core (
    .clk_i, .turn6_i(turn_i), .action6_i(action_i), .facts6_i(facts_i), .progress6_i(progress_i),
    .load6_i(no_load), .has_deferred6_i(1'b0), .deferred6_i('0), .deferred_count6_i('0),
    .lateness6_i(18'b0),
    .mover6_i(mover), .from6_i(from_i), .to6_i(to_i),
    .victim6_i(victim), .is_favourite6_i(1'b0), .is_urgent6_i(1'b0), .is_safe6_i(1'b0),
    .is_passant6_i(is_passant_i), .is_castling6_i(is_castling_i), .board6_i(board_i),
    .todo6_i(64'b0), .saves7_o(unused_stack[0]), .progress7_o(unused_progress),
    .todo7_o(unused_todo), .change7_o(unused_change), .makes7_o(unused_stack[1]),
    .enters7_o(enters), .address7_o(unused_stack[10:2]), .board7_o(child), .origin7_o(origin),
    .parent7_o(unused_parent)
  );

  logic [19:0] expected_q;
  logic [5:0] turned_q;
  logic [2:0] found;
  logic is_given_q, is_found_own;
  spec_square at_turned (
    .board_i(child), .square_i(turned_q), .type_o(found), .is_own_o(is_found_own),
    .is_board_o(unused_spec[4])
  );
  always_ff @(posedge clk_i) begin
    is_given_q <= is_board && (passes || is_move);
    turned_q <= {3'd7 - square_i[5:3], square_i[2:0]};
    expected_q <= {man, is_theirs, rights, rule50, steps_twice, to_i[2:0], !facts_i.origin.black};
  end
  always_comb begin
    if (is_given_q)
      assert (enters && expected_q == {found, is_found_own, origin.castling, origin.rule50,
                                       origin.passant, origin.passant_file, origin.black});
  end
endmodule
