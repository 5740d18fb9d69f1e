// Stage 7: what one side attacks. All pieces of a type radiate at once, and so does its king.
`default_nettype none

module core_sight #(
  parameter logic IsMover = 1'b1
) (
  input  logic              clk_i,
  input  logic              enters7_i,
  input  core_pkg::pieces_t pieces7_i,
  output core_pkg::sight_t  sight8_o
);
  logic [63:0] ours, empty;
  assign ours = IsMover ? pieces7_i.own : pieces7_i.enemy;
  assign empty = pieces7_i.empty;

  logic [63:0] pawns_q8, knights_q8, bishops_q8, rooks_q8, queens_q8, king_q8;
  logic [63:0] king_diagonals_q8, king_lines_q8, king_leaps_q8;
  always_ff @(posedge clk_i) begin
    if (enters7_i) begin
      pawns_q8 <= IsMover ? core_pkg::beside(pieces7_i.pawns & ours) << 8
                          : core_pkg::beside(pieces7_i.pawns & ours) >> 8;
      knights_q8 <= core_pkg::knight_leaps(pieces7_i.knights & ours);
      bishops_q8 <= core_pkg::diagonals(pieces7_i.bishops & ours, empty);
      rooks_q8 <= core_pkg::lines(pieces7_i.rooks & ours, empty);
      queens_q8 <= core_pkg::diagonals(pieces7_i.queens & ours, empty) |
                   core_pkg::lines(pieces7_i.queens & ours, empty);
      king_q8 <= core_pkg::king_steps(pieces7_i.kings & ours);
      king_diagonals_q8 <= core_pkg::diagonals(pieces7_i.kings & ours, empty);
      king_lines_q8 <= core_pkg::lines(pieces7_i.kings & ours, empty);
      king_leaps_q8 <= core_pkg::knight_leaps(pieces7_i.kings & ours);
    end
  end

  logic [63:0] lesser, greater;
  logic unused_pieces;
  assign unused_pieces = ^pieces7_i;
  assign lesser = pawns_q8 | knights_q8 | bishops_q8;
  assign greater = rooks_q8 | queens_q8 | king_q8;
  assign sight8_o.pawns = pawns_q8;
  assign sight8_o.knights = knights_q8;
  assign sight8_o.bishops = bishops_q8;
  assign sight8_o.rooks = rooks_q8;
  assign sight8_o.queens = queens_q8;
  assign sight8_o.king = king_q8;
  assign sight8_o.any = lesser | greater;
  assign sight8_o.twice = lesser & greater | pawns_q8 & (knights_q8 | bishops_q8) |
                          knights_q8 & bishops_q8 | rooks_q8 & (queens_q8 | king_q8) |
                          queens_q8 & king_q8;
  assign sight8_o.king_diagonals = king_diagonals_q8;
  assign sight8_o.king_lines = king_lines_q8;
  assign sight8_o.king_leaps = king_leaps_q8;
endmodule
