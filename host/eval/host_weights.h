/* The one list of the host evaluation's weights. The struct, the weights file, the breakdown and
 * the tuner are all derived from it. */
#pragma once
#include <stdint.h>

/* A middlegame and an endgame value in one word, so that one addition serves both. Halves of 32
 * bits cannot overflow with any weights that a file may hold. */
typedef int64_t score_pair;

static inline score_pair pair_make(int middle, int end) {
    return (score_pair)end * ((score_pair)1 << 32) + middle;
}

static inline int pair_middle(score_pair pair) {
    return (int32_t)(uint32_t)(uint64_t)pair;
}

static inline int pair_end(score_pair pair) {
    return (int32_t)(uint32_t)(((uint64_t)pair + 0x80000000U) >> 32);
}

enum { KING_REGIONS = 8 };

/* X(name, dimensions, the term it is shown under, prior, what the indices mean)
 *
 * Ranks count from the owner's side. "Edge" is a file's distance from the nearer edge. A released
 * group keeps its name, size and meaning; a changed term gets a new name. */
// clang-format off
#define HOST_WEIGHT_GROUPS(X) \
    X(material, [5], MATERIAL, FREE, "pawn, knight, bishop, rook, queen") \
    X(bishop_pair, [1], BISHOP_PAIR, FREE, "bishops on both colours") \
    X(bishop_pair_pawns, [9], BISHOP_PAIR, CURVE, "own pawns") \
    X(pawn_count, [9], IMBALANCE, CURVE, "own pawns") \
    X(piece_with_pawns, [4][9], IMBALANCE, CURVE, "knight to queen; own pawns") \
    X(piece_against_pawns, [4][9], IMBALANCE, CURVE, "knight to queen; enemy pawns") \
    X(piece_with_piece, [4][4], IMBALANCE, TABLE, "knight to queen; an own piece, no greater") \
    X(piece_against_piece, [4][4], IMBALANCE, TABLE, "knight to queen; a lesser enemy piece") \
    X(piece_lead, [4], IMBALANCE, TABLE, "1 to 4 more pieces than the enemy") \
    X(piece_closed, [4][5], IMBALANCE, CURVE, "knight to queen; pairs of rammed pawns") \
    X(tempo, [1], TEMPO, FREE, "the side to move") \
    X(piece_square, [6][8][4], PLACEMENT, TABLE, "pawn to king; rank; edge") \
    X(king_offset, [2][5][15][8], KING_RELATIVE, DETAIL, \
      "own or enemy king; pawn to queen; ranks ahead of it, -7 to 7; files apart") \
    X(king_region, [2][KING_REGIONS][5][8][8], KING_RELATIVE, RESIDUAL, \
      "own or enemy king; its region; pawn to queen; rank; file, mirrored to put it on e to h") \
    X(doubled, [2][4], PAWNS, TABLE, "isolated; edge") \
    X(isolated, [2][4], PAWNS, TABLE, "opposed; edge") \
    X(backward, [2][8], PAWNS, TABLE, "opposed; rank") \
    X(unsupported, [2], PAWNS, TABLE, "opposed") \
    X(chained, [2][8], PAWNS, TABLE, "opposed; rank") \
    X(phalanx, [2][8], PAWNS, TABLE, "opposed; rank") \
    X(rammed, [8], PAWNS, TABLE, "rank") \
    X(candidate, [2][8], PASSED_PAWNS, TABLE, "opposed; rank") \
    X(passed, [8], PASSED_PAWNS, FREE, "rank") \
    X(passed_file, [4], PASSED_PAWNS, TABLE, "edge") \
    X(passed_protected, [8], PASSED_PAWNS, TABLE, "rank") \
    X(passed_phalanx, [8], PASSED_PAWNS, TABLE, "rank") \
    X(passed_king_slope, [2][8], PASSED_PAWNS, TABLE, \
      "own or enemy king; rank (for each step from the stop square, beyond three)") \
    X(passed_king, [2][8][8], PASSED_PAWNS, DETAIL, \
      "own or enemy king; rank; its distance from the stop square") \
    X(passed_path, [4][8], PASSED_PAWNS, TABLE, \
      "blocked, stop square attacked, only later squares barred, free; rank") \
    X(passed_escorted, [8], PASSED_PAWNS, TABLE, "rank, with the stop square defended") \
    X(passed_loose, [8], PASSED_PAWNS, TABLE, "rank, with the pawn undefended") \
    X(passed_rook_behind, [2][8], PASSED_PAWNS, TABLE, "own or enemy rook or queen; rank") \
    X(passed_unstoppable, [1], PASSED_PAWNS, FREE, "outruns a king that has no pieces") \
    X(knight_mobility, [9], MOBILITY, CURVE, "squares") \
    X(bishop_mobility, [14], MOBILITY, CURVE, "squares") \
    X(rook_mobility, [15], MOBILITY, CURVE, "squares") \
    X(queen_mobility, [28], MOBILITY, CURVE, "squares") \
    X(forward_mobility, [4], MOBILITY, TABLE, "knight to queen (each square in the enemy half)") \
    X(outpost, [2][2], OUTPOSTS, TABLE, "knight or bishop; defended by a pawn") \
    X(outpost_in_reach, [2], OUTPOSTS, TABLE, "knight or bishop") \
    X(minor_behind_pawn, [2], PIECES, TABLE, "knight or bishop") \
    X(bishop_pawns, [2][9], PIECES, CURVE, "defended by a pawn; own pawns on its colour") \
    X(bishop_blocked_pawns, [1], PIECES, TABLE, "each blocked own central pawn on its colour") \
    X(bishop_enemy_pawns, [1], PIECES, TABLE, "each enemy pawn on its colour") \
    X(bishop_long_diagonal, [1], PIECES, TABLE, "sees two centre squares past the pawns") \
    X(rook_file, [3][4], OPEN_FILES, TABLE, "open, half-open, behind a blocked pawn; edge") \
    X(rook_seventh, [1], ROOK_ON_SEVENTH, TABLE, "with the enemy king on its first two ranks") \
    X(centre_control, [1], CENTRE_AND_SPACE, TABLE, "each centre square attacked") \
    X(space, [8], CENTRE_AND_SPACE, CURVE, "own pieces (each safe square behind the centre)") \
    X(shelter, [2][4][8], KING_SHELTER, TABLE, "the king's file; edge; own pawn's rank, or 0") \
    X(storm, [2][4][8], KING_STORM, TABLE, "rammed; edge; enemy pawn's rank, or 0") \
    X(king_pawn_distance, [8], KING_SHELTER, TABLE, "files to the nearest pawn") \
    X(castling_rights, [4], KING_SHELTER, TABLE, "none, short, long, both") \
    X(king_exposure, [2][12], KING_ATTACK, CURVE, "enemy has a queen; open squares in line") \
    X(pinned, [5], THREATS, TABLE, "pawn to queen") \
    X(discovered_check, [2], THREATS, TABLE, "a pawn or a piece can uncover check") \
    X(threat_by_pawn, [2][5], THREATS, TABLE, "the pawn is safe; victim") \
    X(threat_by_piece, [3][2][5], THREATS, TABLE, "knight to rook; victim is held; victim") \
    X(threat_by_king, [2], THREATS, TABLE, "each weak pawn; piece") \
    X(threat_hanging, [2], THREATS, TABLE, "each undefended pawn; piece") \
    X(threat_double, [1], THREATS, TABLE, "two pieces are about to be lost") \
    X(threat_by_push, [1], THREATS, TABLE, "each piece that a safe pawn move would attack") \
    X(threat_to_queen, [3], THREATS, TABLE, "knight to rook can safely attack the queen") \
    X(danger_base, [3], KING_DANGER, FREE, "the attacker has 3 pieces or more; a queen; neither") \
    X(danger_attacker, [4][5], KING_DANGER, TABLE, "knight to queen; zone squares attacked") \
    X(danger_shelter, [4][8], KING_DANGER, TABLE, "edge; own pawn's rank, or 0") \
    X(danger_storm, [2][8], KING_DANGER, TABLE, "rammed; enemy pawn's rank, or 0") \
    X(danger_king_square, [4][4], KING_DANGER, TABLE, "rank, up to the fourth; edge") \
    X(danger_weak_square, [1], KING_DANGER, FREE, "each weak square in the zone") \
    X(danger_safe_check, [4][3], KING_DANGER, FREE, "knight to queen; none, one, more") \
    X(danger_unsafe_check, [3], KING_DANGER, FREE, "knight to rook") \
    X(danger_blocker, [1], KING_DANGER, FREE, "a lone piece screens the king from a slider") \
    X(danger_flank, [3], KING_DANGER, TABLE, "each flank square attacked; twice; defended") \
    X(danger_defender, [3], KING_DANGER, TABLE, "a knight, bishop or queen guards the king") \
    X(danger_flights, [4], KING_DANGER, TABLE, "squares that the king can move to") \
    X(danger_to_move, [1], KING_DANGER, TABLE, "the attacker is to move") \
    X(mop_up, [4], MOP_UP, FIXED, \
      "a won pawnless ending; king driven out; kings close; near the bishop's corner") \
    X(scale_pawns, [9], DRAWISH, ENDGAME, "the leader's pawns") \
    X(scale_passers, [2], DRAWISH, ENDGAME, "the leader has one passed pawn; more") \
    X(scale_one_wing, [1], DRAWISH, ENDGAME, "all pawns on one half of the board") \
    X(scale_unopposed, [5], DRAWISH, ENDGAME, "files with pawns of only one side") \
    X(scale_opposite_bishops, [3], DRAWISH, FREE, "alone; with one more piece each; with more") \
    X(scale_ending, [5][3], DRAWISH, ENDGAME, \
      "only pawns, or one knight, bishop, rook or queen each; lead in pawns") \
    X(scale_no_pawns, [2], DRAWISH, FREE, "a minor piece ahead at most, with no pawn; with one") \
    X(scale_no_win, [1], DRAWISH, FIXED, "too little to mate, or a rook's pawn that cannot queen")
// clang-format on

typedef struct {
#define X(name, dimensions, term, prior, help) score_pair name dimensions;
    HOST_WEIGHT_GROUPS(X)
#undef X
} host_weights;

enum { HOST_PAIRS = sizeof(host_weights) / sizeof(score_pair) };
