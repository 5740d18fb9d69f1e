// For any board and target, core_aggressor offers just the men that may go there, and picks one.
`default_nettype none

module proof_aggressor (
  input logic              clk_i,
  input logic              is_new_i,  // the target; or else another man is wanted for the last
  input logic              exchanges_i,
  input core_pkg::facts_t  facts_i,
  input core_pkg::skips_t  skips_i,
  input core_pkg::hint_t   target_i,
  input logic              is_hinted_i,
  input core_pkg::board_t  board_i,
  input core_pkg::grades_t grades_i,
  input logic [63:0]       todo_i
);
  core_pkg::board_t board6;
  logic [63:0] todo6;
  logic [5:0] from6, to6;
  logic [2:0] mover6, victim6, unused_order;
  logic is_passant6, is_castling6;
  core_aggressor core (
    .clk_i, .action3_i(is_new_i ? core_pkg::NextTarget : core_pkg::NextAggressor),
    .exchanges3_i(exchanges_i), .facts3_i(facts_i), .skips3_i(skips_i), .target3_i(target_i),
    .is_hinted3_i(is_hinted_i), .board3_i(board_i), .grades3_i(grades_i), .todo3_i(todo_i),
    .mover6_o(mover6), .from6_o(from6), .to6_o(to6), .victim6_o(victim6),
    .is_favourite6_o(unused_order[0]), .is_urgent6_o(unused_order[1]), .is_safe6_o(unused_order[2]),
    .is_passant6_o(is_passant6), .is_castling6_o(is_castling6), .board6_o(board6), .todo6_o(todo6)
  );

  // What it was given, three cycles ago.
  core_pkg::board_t board;
  logic [63:0] todo;
  logic [5:0] to;
  logic is_new, is_passant, is_castling, prunes, is_for_the_king;
  assign is_for_the_king = !grades_i.tier1[target_i.to] && grades_i.tier0[target_i.to] &&
      {grades_i.favourite2[target_i.to], grades_i.favourite1[target_i.to],
       grades_i.favourite0[target_i.to]} == core_pkg::King;
  core_delay #(.Width($bits(board) + 74), .Stages(3)) given (
    .clk_i,
    .value_i({board_i, todo_i, target_i.to, is_new_i,
              facts_i.origin.passant && target_i.to == 6'd40 + 6'(facts_i.origin.passant_file),
              target_i.to == 6'd6 ? facts_i.may_castle[0] :
                                    target_i.to == 6'd2 && facts_i.may_castle[1],
              skips_i != '0 || is_for_the_king}),
    .value_o({board, todo, to, is_new, is_passant, is_castling, prunes})
  );

  logic [383:0] men;
  logic [191:0] unused_ways;
  logic [63:0] attacks, can_go, is_allowed, left, target;
  logic [2:0] victim, mover;
  logic is_board, is_own_target, is_defended, unused_board, unused_own;
  spec_square at_to (
    .board_i(board), .square_i(to), .type_o(victim), .is_own_o(is_own_target), .is_board_o(is_board)
  );
  spec_square at_from (
    .board_i(board), .square_i(from6), .type_o(mover), .is_own_o(unused_own),
    .is_board_o(unused_board)
  );
  spec_attackers spec (
    .board_i(board), .square_i(to), .by_diagonal_o(unused_ways[0+:64]),
    .by_line_o(unused_ways[64+:64]), .by_leap_o(unused_ways[128+:64]), .attacks_o(attacks),
    .men_o(men)
  );
  assign is_defended = |(attacks & ~board.own);

  for (genvar from = 0; from < 64; from++) begin : g_from
    localparam int Ahead = (from + 8) % 64;
    logic is_pawn, is_king, is_ahead_empty, pushes;
    assign {is_pawn, is_king} = {men[from], men[64*5+from]};
    assign is_ahead_empty = !(men[Ahead] || men[64+Ahead] || men[128+Ahead] || men[192+Ahead] ||
                              men[256+Ahead] || men[320+Ahead]);
    assign pushes = to == 6'(Ahead) || (from / 8 == 1 && to == 6'(from + 16) && is_ahead_empty);
    assign can_go[from] = is_pawn && victim == core_pkg::NoType && !is_passant ? pushes :
                          attacks[from] || (is_king && from == 4 && is_castling);
    assign is_allowed[from] = board.own[from] && (is_new ? can_go[from] : todo[from]) &&
                              !(is_king && is_defended);
    assign target[from] = is_new && to == 6'(from);
  end
  assign left = todo6 & board.own;

  always_comb begin
    if (is_board && !is_own_target) begin
      offers_no_other: assert ((left & ~is_allowed) == '0);
      offers_them_all: assert (prunes || left == is_allowed);
      picks_one: assert (mover6 == core_pkg::NoType ? left == '0 : left[from6] && mover6 == mover);
      keeps_other_targets: assert ((todo6 & ~board.own) == (todo & ~board.own & ~target));
      passes_on: assert ({board6, to6, victim6, is_passant6, is_castling6} ==
                         {board, to, victim, is_passant, is_castling});
    end
  end
endmodule
