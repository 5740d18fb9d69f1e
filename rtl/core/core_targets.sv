// Stages 8 to 10: finds the squares that the new node's mover can reach, and grades them. A move
// that leaves its king attacked is made like any other, and found out here.
`default_nettype none

module core_targets (
  input  logic              clk_i,
  input  logic              enters8_i,
  input  core_pkg::pieces_t pieces8_i,
  input  core_pkg::sight_t  ours8_i,
  input  core_pkg::sight_t  theirs8_i,
  input  core_pkg::origin_t origin8_i,
  input  logic              exchanges8_i,  // the feature
  output logic              is_illegal9_o,
  output logic              in_check9_o,
  output logic [1:0]        may_castle9_o,
  // From the slot's history, the pawn's lowest
  input  logic              history9_i,  // the feature
  input  logic [383:0]      liked9_i,
  output core_pkg::grades_t grades10_o,
  // At the end of quiescence only one square is left.
  input  logic              recaptures10_i,
  input  logic [5:0]        last_to10_i,
  input  logic [63:0]       skipped10_i,
  output logic [63:0]       targets11_o,
  output logic [3:0]        victims11_o,  // a sound capture of {queen, rook, minor, pawn}
  output logic              has_check11_o
);
  localparam logic [63:0] ThirdRank = 64'hFF << 16;
  localparam logic [63:0] LastRank = 64'hFF << 56;

  // Stage 8

  logic [63:0] own, enemy, empty, king, officers, passant, pushes, pawn_reach, king_reach;
  logic [63:0] their_minors, attacked, twice, by_pawns, by_minors, diagonal, straight;
  logic [1:0] may_castle;
  logic unused;
  assign unused = ^{origin8_i, ours8_i.king_leaps, theirs8_i.king};
  assign own = pieces8_i.own;
  assign enemy = pieces8_i.enemy;
  assign empty = pieces8_i.empty;
  assign king = pieces8_i.kings & own;
  assign officers = pieces8_i.knights | pieces8_i.bishops | pieces8_i.rooks | pieces8_i.queens;
  assign passant = {16'b0, {7'b0, origin8_i.passant} << origin8_i.passant_file, 40'b0};
  assign pushes = (pieces8_i.pawns & own) << 8 & empty;
  assign pawn_reach = pushes | (pushes & ThirdRank) << 8 & empty |
      ours8_i.pawns & (enemy | passant);
  assign their_minors = theirs8_i.knights | theirs8_i.bishops;
  assign attacked = exchanges8_i ? theirs8_i.any : '0;
  assign twice = theirs8_i.twice;
  assign may_castle = {
    origin8_i.castling[1] && (~empty[7:0] & 8'h0E) == '0 && (theirs8_i.any[7:0] & 8'h1C) == '0,
    origin8_i.castling[0] && (~empty[7:0] & 8'h60) == '0 && (theirs8_i.any[7:0] & 8'h70) == '0
  };
  assign king_reach = ours8_i.king & ~own & ~theirs8_i.any |
      {57'b0, may_castle[0], 3'b0, may_castle[1], 2'b0};
  assign by_pawns = own & (theirs8_i.any & ~ours8_i.any | theirs8_i.pawns);
  assign by_minors = by_pawns | own & their_minors;
  assign diagonal = ours8_i.king_diagonals & enemy & (pieces8_i.bishops | pieces8_i.queens);
  assign straight = ours8_i.king_lines & enemy & (pieces8_i.rooks | pieces8_i.queens);

  // Each type's safe moves, before a check is taken into account.
  logic [63:0] pawns_q9, knights_q9, bishops_q9, rooks_q9, queens_q9, king_q9, reach_q9, special_q9;
  logic [63:0] pawn_checks_q9, knight_checks_q9, diagonal_checks_q9, line_checks_q9;
  logic [63:0] checkers_q9, diagonal_blocks_q9, line_blocks_q9;
  logic [63:0] empty_q9, queen_squares_q9, rook_squares_q9, pawn_squares_q9;
  logic [4:1] flees_q9;
  logic enters_q9, diagonal_check_q9, line_check_q9;
  always_ff @(posedge clk_i) begin
    enters_q9 <= enters8_i;
    if (enters8_i) begin
      is_illegal9_o <= (ours8_i.any & pieces8_i.kings & enemy) != '0;
      in_check9_o <= (theirs8_i.any & king) != '0;
      may_castle9_o <= may_castle;
      pawns_q9 <= pawn_reach & core_pkg::safe(enemy | passant, ours8_i.any, '0, theirs8_i.pawns,
          attacked, twice);
      knights_q9 <= ours8_i.knights & ~own &
          core_pkg::safe(officers, ours8_i.twice, theirs8_i.pawns, their_minors, attacked, twice);
      bishops_q9 <= ours8_i.bishops & ~own &
          core_pkg::safe(officers, ours8_i.twice, theirs8_i.pawns, their_minors, attacked, twice);
      rooks_q9 <= ours8_i.rooks & ~own &
          core_pkg::safe(pieces8_i.rooks | pieces8_i.queens, ours8_i.twice,
                         theirs8_i.pawns | their_minors, theirs8_i.rooks, attacked, twice);
      queens_q9 <= ours8_i.queens & ~own &
          core_pkg::safe(pieces8_i.queens, ours8_i.twice,
              theirs8_i.pawns | their_minors | theirs8_i.rooks,
                         theirs8_i.queens, attacked, twice);
      king_q9 <= king_reach;
      reach_q9 <= pawn_reach | (ours8_i.knights | ours8_i.bishops | ours8_i.rooks |
          ours8_i.queens) & ~own;
      special_q9 <= LastRank & empty | passant;
      pawn_checks_q9 <= core_pkg::beside(pieces8_i.kings & enemy) >> 8;
      knight_checks_q9 <= theirs8_i.king_leaps;
      diagonal_checks_q9 <= theirs8_i.king_diagonals;
      line_checks_q9 <= theirs8_i.king_lines;
      flees_q9 <= {((by_minors | own & theirs8_i.rooks) & pieces8_i.queens) != '0,
                   (by_minors & pieces8_i.rooks) != '0, (by_pawns & pieces8_i.bishops) != '0,
                   (by_pawns & pieces8_i.knights) != '0};
      // Every square on which a piece could end a check, and perhaps a few more.
      checkers_q9 <= diagonal | straight | passant |
          ours8_i.king_leaps & enemy & pieces8_i.knights |
                     core_pkg::beside(king) << 8 & enemy & pieces8_i.pawns;
      diagonal_blocks_q9 <= ours8_i.king_diagonals & (theirs8_i.bishops | theirs8_i.queens) & empty;
      line_blocks_q9 <= ours8_i.king_lines & (theirs8_i.rooks | theirs8_i.queens) & empty;
      diagonal_check_q9 <= diagonal != '0;
      line_check_q9 <= straight != '0;
      empty_q9 <= empty;
      queen_squares_q9 <= pieces8_i.queens;
      rook_squares_q9 <= pieces8_i.rooks;
      pawn_squares_q9 <= pieces8_i.pawns;
    end
  end

  // Stage 9

  logic [63:0] helpful, king_only, special, open, sound, any_check, checks, liked;
  logic [63:0] pawn, knight, bishop, rook, queen, king_liked;
  assign helpful = !in_check9_o ? '1 : checkers_q9 | (diagonal_check_q9 ? diagonal_blocks_q9 : '0) |
                                       (line_check_q9 ? line_blocks_q9 : '0);
  assign king_only = king_q9 & ~helpful;
  assign special = special_q9 & pawns_q9 & helpful;
  assign open = empty_q9 & helpful & ~(special_q9 & pawns_q9);
  assign sound = (pawns_q9 | knights_q9 | bishops_q9 | rooks_q9 | queens_q9) & helpful | king_q9;
  assign any_check = pawns_q9 & pawn_checks_q9 | knights_q9 & knight_checks_q9 |
                     (bishops_q9 | queens_q9) & diagonal_checks_q9 |
                     (rooks_q9 | queens_q9) & line_checks_q9;

  // A square goes to a type that checks from it, or else to one that likes it or must flee.
  function automatic logic [63:0] wants(input logic [63:0] has_check, input logic [63:0] own_checks,
                                        input logic [63:0] likes, input logic flees,
                                        input logic has_history);
    wants = own_checks | ~has_check & (has_history ? likes | {64{flees}} : '0);
  endfunction

  assign pawn = pawns_q9 & wants(any_check, pawn_checks_q9, liked9_i[0+:64], 1'b0, history9_i);
  assign knight = knights_q9 &
      wants(any_check, knight_checks_q9, liked9_i[64+:64], flees_q9[1], history9_i);
  assign bishop = bishops_q9 &
      wants(any_check, diagonal_checks_q9, liked9_i[128+:64], flees_q9[2], history9_i);
  assign rook = rooks_q9 & wants(any_check, line_checks_q9, liked9_i[192+:64], flees_q9[3],
      history9_i);
  assign queen = queens_q9 &
      wants(any_check, diagonal_checks_q9 | line_checks_q9, liked9_i[256+:64],
                                   flees_q9[4], history9_i);
  assign king_liked = king_q9 & wants(any_check, '0, liked9_i[320+:64], 1'b0, history9_i);
  assign checks = open & any_check;
  assign liked = open & (pawn | knight | bishop | rook | queen | king_liked);

  logic enters_q10;
  logic [63:0] targets_q10, queens_q10, rooks_q10, minors_q10, pawns_q10, checks_q10;
  always_ff @(posedge clk_i) begin
    enters_q10 <= enters_q9;
    if (enters_q9) begin
      grades10_o.tier1 <= special | liked;
      grades10_o.tier0 <= special | checks | sound & ~liked;
      grades10_o.favourite2 <= ~(open & (pawn | knight | bishop | rook));
      grades10_o.favourite1 <= ~king_only & (~liked | ~pawn & ~knight & (bishop | rook));
      grades10_o.favourite0 <= king_only |
          open & ~pawn & (knight | ~bishop & (rook | ~queen & king_liked));
      targets_q10 <= reach_q9 & helpful | king_q9;
      queens_q10 <= sound & queen_squares_q9 | special;
      rooks_q10 <= sound & rook_squares_q9;
      pawns_q10 <= sound & pawn_squares_q9;
      minors_q10 <= sound & ~empty_q9;  // with the greater victims, which only come first
      checks_q10 <= checks;
    end
  end

  // Stage 10

  logic [63:0] left;
  assign left = recaptures10_i ? core_pkg::square_set(last_to10_i) : ~skipped10_i;
  always_ff @(posedge clk_i) begin
    if (enters_q10) begin
      targets11_o <= targets_q10 & left;
      victims11_o <= {(queens_q10 & left) != '0, (rooks_q10 & left) != '0,
                      (minors_q10 & ~pawns_q10 & left) != '0, (pawns_q10 & left) != '0};
      has_check11_o <= checks_q10 != '0;
    end
  end
endmodule
