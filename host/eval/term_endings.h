/* Passed pawns among pieces, mating a lone king, and endings that are hard to win. */
#pragma once
#include "eval/kpk.h"
#include "eval/term_pawns.h"

enum { PATH_BLOCKED, PATH_STOP_ATTACKED, PATH_BARRED_LATER, PATH_FREE };

ALWAYS_INLINE bool is_lone_pawn(scorer side, const position *pos) {
    return bb_count(position_occupied(pos)) == 3 && position_pieces(pos, side.us, PAWN);
}

/* The rule of the square, or a king that guards the whole way. */
ALWAYS_INLINE bool outruns_king(scorer side, const position *pos, const attack_map *map,
                                int square) {
    bitboard path = file_ahead(side.us, square);
    int queening = square_relative(side.us, square_make(square_file(square), 7));
    int moves = min_int(7 - relative_rank(side.us, square), 5);
    int chase = king_steps(map->king[side.them], queening) - (pos->side == side.them);
    return !(path & position_occupied(pos)) &&
           (chase > moves || !(path & ~map->by_type[side.us][KING]));
}

ALWAYS_INLINE score_pair score_passer_paths(scorer side, const position *pos,
                                            const pawn_entry *pawns, const attack_map *map) {
    bitboard occupied = position_occupied(pos);
    bool faces_no_pieces = !officers(pos, side.them);
    bool unstoppable = false;
    score_pair score = 0;
    for (bitboard passers = pawns->passed & pos->by_color[side.us]; passers;) {
        int square = bb_pop(&passers);
        int rank = relative_rank(side.us, square);
        int stop = square + pawn_step(side.us);
        bitboard behind = attacks_rook(square, occupied) & file_ahead(side.them, square) &
                          position_straight_sliders(pos);
        bitboard barred = map->any[side.them] | pos->by_color[side.them];
        int path = PATH_FREE - ((barred & file_ahead(side.us, square)) != 0) - bb_has(barred, stop);
        path = bb_has(occupied, stop) ? PATH_BLOCKED : path;
        score += WEIGH(side, passed_path[path][rank], 1);
        score += WEIGH(side, passed_escorted[rank], bb_has(map->any[side.us], stop));
        score += WEIGH(side, passed_loose[rank], !bb_has(map->any[side.us], square));
        score += WEIGH(side, passed_rook_behind[(behind & pos->by_color[side.them]) != 0][rank],
                       behind != 0);
        unstoppable |= faces_no_pieces && outruns_king(side, pos, map, square);
    }
    if (faces_no_pieces && is_lone_pawn(side, pos))
        unstoppable = kpk_is_won(pos);
    return score + WEIGH(side, passed_unstoppable[0], unstoppable);
}

/* Drives the enemy king to a corner where it can be mated, and brings ours up. */
ALWAYS_INLINE score_pair score_mop_up(scorer side, const position *pos, const attack_map *map) {
    int king = map->king[side.them];
    int file = square_file(king);
    int rank = square_row(king);
    int gap =
        abs(file - square_file(map->king[side.us])) + abs(rank - square_row(map->king[side.us]));
    score_pair score = WEIGH(side, mop_up[0], !officers(pos, side.them));
    score += WEIGH(side, mop_up[1], 6 - edge_distance(file) - edge_distance(rank));
    score += WEIGH(side, mop_up[2], 14 - gap);
    bitboard bishops = position_pieces(pos, side.us, BISHOP);
    if (bb_count(bishops) == 1 && !(position_straight_sliders(pos) & pos->by_color[side.us])) {
        /* The distance from the long diagonal of the other colour. */
        int cornered = bishops & BB_DARK_SQUARES ? abs(7 - file - rank) : abs(file - rank);
        score += WEIGH(side, mop_up[3], cornered);
    }
    return score;
}

/* Only rook's pawns, no piece that can cover the corner, and the enemy king is there. */
ALWAYS_INLINE bool corner_holds(scorer side, const position *pos) {
    bitboard pawns = position_pieces(pos, side.us, PAWN);
    if (!pawns || ((pawns & ~BB_FILE_A) && (pawns & ~BB_FILE_H))) {
        return false;
    }
    int corner = square_relative(side.us, pawns & BB_FILE_A ? A8 : H8);
    bitboard useless = pos->by_type[BISHOP] & ~same_shade(corner);
    return !(officers(pos, side.us) & ~useless) &&
           king_steps(position_king(pos, side.them), corner) <= 1;
}

/* What neither cache can know of how hard it is for us to win. */
ALWAYS_INLINE score_pair drawish_position(scorer side, const position *pos,
                                          const pawn_entry *pawns) {
    int passers = bb_count(pawns->passed & pos->by_color[side.us]);
    score_pair drawish = WEIGH(side, scale_passers[passers > 1], passers > 0);
    bitboard bishops = pos->by_type[BISHOP];
    if (bb_count(bishops) == 2 && bb_count(bishops & pos->by_color[WHITE]) == 1 &&
        bb_count(bishops & BB_DARK_SQUARES) == 1) {
        int others = bb_count(officers(pos, WHITE) | officers(pos, BLACK)) - 2;
        drawish += WEIGH(side, scale_opposite_bishops[min_int((others + 1) / 2, 2)], 1);
    }
    bool cannot_win = is_lone_pawn(side, pos) ? !kpk_is_won(pos) : corner_holds(side, pos);
    return drawish + WEIGH(side, scale_no_win[0], cannot_win);
}
