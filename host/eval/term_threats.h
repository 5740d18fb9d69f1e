/* What we attack, now or after one safe move. Needs the whole attack map. */
#pragma once
#include "eval/scorer.h"

ALWAYS_INLINE score_pair score_piece_threats(scorer side, const position *pos,
                                             const attack_map *map, int type, bitboard held) {
    bitboard victims = pos->by_color[side.them] & map->by_type[side.us][type] &
                       ~pos->by_type[KING] & ~(pos->by_type[PAWN] & held);
    score_pair score = 0;
    while (victims) {
        int square = bb_pop(&victims);
        int victim = piece_type(pos->board[square]);
        score += WEIGH(side, threat_by_piece[type - KNIGHT][bb_has(held, square)][victim], 1);
    }
    return score;
}

ALWAYS_INLINE score_pair score_pawn_threats(scorer side, const position *pos,
                                            const attack_map *map) {
    bitboard pawns = position_pieces(pos, side.us, PAWN);
    bitboard targets = officers(pos, side.them);
    bitboard safe = map->any[side.us] | ~map->any[side.them];
    bitboard empty = ~position_occupied(pos);
    score_pair score = 0;
    for (bitboard victims = targets & map->by_type[side.us][PAWN]; victims;) {
        int square = bb_pop(&victims);
        bool by_safe_pawn = (attacks_pawn(side.them, square) & pawns & safe) != 0;
        score += WEIGH(side, threat_by_pawn[by_safe_pawn][piece_type(pos->board[square])], 1);
    }
    bitboard pushes = bb_forward(side.us, pawns) & empty;
    pushes |= bb_forward(side.us, pushes & bb_relative_row(side.us, 2)) & empty;
    pushes &= safe & ~map->by_type[side.them][PAWN];
    return score +
           WEIGH(side, threat_by_push[0], bb_count(bb_pawn_attacks(side.us, pushes) & targets));
}

ALWAYS_INLINE score_pair score_queen_harassment(scorer side, const position *pos,
                                                const attack_map *map, bitboard held) {
    bitboard queens = position_pieces(pos, side.them, QUEEN);
    if (bb_count(queens) != 1) {
        return 0;
    }
    const bitboard *ours = map->by_type[side.us];
    int queen = bb_first(queens);
    bitboard occupied = position_occupied(pos);
    bitboard safe = ~pos->by_color[side.us] & ~held;
    bitboard backed = safe & map->twice[side.us];
    score_pair score =
        WEIGH(side, threat_to_queen[0], bb_count(attacks_knight(queen) & ours[KNIGHT] & safe));
    score += WEIGH(side, threat_to_queen[1],
                   bb_count(attacks_bishop(queen, occupied) & ours[BISHOP] & backed));
    return score + WEIGH(side, threat_to_queen[2],
                         bb_count(attacks_rook(queen, occupied) & ours[ROOK] & backed));
}

ALWAYS_INLINE score_pair score_threats(scorer side, const position *pos, const attack_map *map) {
    const bitboard *ours = map->by_type[side.us];
    bitboard pawns = position_pieces(pos, side.them, PAWN);
    bitboard pieces = officers(pos, side.them);
    /* Defended by a pawn, or by more men than attack it. */
    bitboard held = map->by_type[side.them][PAWN] | (map->twice[side.them] & ~map->twice[side.us]);
    bitboard weak = map->any[side.us] & ~held;
    bitboard hanging = map->any[side.us] & ~map->any[side.them];
    bitboard outranked = ours[PAWN] |
                         ((ours[KNIGHT] | ours[BISHOP]) & position_straight_sliders(pos)) |
                         (ours[ROOK] & pos->by_type[QUEEN]);

    score_pair score = score_pawn_threats(side, pos, map);
    score += score_piece_threats(side, pos, map, KNIGHT, held);
    score += score_piece_threats(side, pos, map, BISHOP, held);
    score += score_piece_threats(side, pos, map, ROOK, held);
    score += score_queen_harassment(side, pos, map, held);
    score += WEIGH(side, threat_by_king[0], bb_count(pawns & weak & ours[KING]));
    score += WEIGH(side, threat_by_king[1], bb_count(pieces & weak & ours[KING]));
    score += WEIGH(side, threat_hanging[0], bb_count(pawns & hanging));
    score += WEIGH(side, threat_hanging[1], bb_count(pieces & hanging));
    return score + WEIGH(side, threat_double[0], bb_has_several(pieces & (hanging | outranked)));
}
