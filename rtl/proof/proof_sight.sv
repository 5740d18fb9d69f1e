// For any board and square, core_sight's sets hold the square just if the specification says so.
`default_nettype none

module proof_sight (
  input logic             clk_i,
  input core_pkg::board_t board_i,
  input logic [5:0]       square_i
);
  core_pkg::board_t board_q;
  core_pkg::pieces_t pieces;
  always_ff @(posedge clk_i) board_q <= board_i;
  core_pieces spread (.board_i, .pieces_o(pieces));

  logic [383:0] men;
  logic [63:0] by_diagonal, by_line, by_leap, attacks;
  logic [3:0] unused;
  logic is_board;
  spec_square board (
    .board_i(board_q), .square_i, .type_o(unused[2:0]), .is_own_o(unused[3]), .is_board_o(is_board)
  );
  spec_attackers spec (
    .board_i(board_q), .square_i, .by_diagonal_o(by_diagonal), .by_line_o(by_line),
    .by_leap_o(by_leap), .attacks_o(attacks), .men_o(men)
  );

  for (genvar is_mover = 0; is_mover < 2; is_mover++) begin : g_side
    core_pkg::sight_t sight;
    core_sight #(.IsMover(is_mover == 1)) core (
      .clk_i, .enters7_i(1'b1), .pieces7_i(pieces), .sight8_o(sight)
    );

    logic [63:0] side, kings;
    logic [5:0] types;
    logic [10:0] found, expected;
    assign side = is_mover == 1 ? board_q.own : ~board_q.own;
    assign kings = side & men[64*5+:64];
    for (genvar kind = 0; kind < 6; kind++) begin : g_kind
      assign types[5-kind] = |(attacks & side & men[64*kind+:64]);
    end
    logic [64*11-1:0] sets;
    assign sets = sight;
    for (genvar set = 0; set < 11; set++) begin : g_set
      logic [63:0] squares;
      assign squares = sets[64*set+:64];
      assign found[set] = squares[square_i];
    end
    // In the order of sight_t. "Twice" is by two types.
    assign expected = {types, |types, (types & (types - 6'd1)) != '0, |(kings & by_diagonal),
                       |(kings & by_line), |(kings & by_leap)};
    always_comb if (is_board) assert (found == expected);
  end
endmodule
