/* The safety of our king from the enemy's pieces. Needs the whole attack map. */
#pragma once
#include "eval/scorer.h"

/* Men that stand alone between our king and an enemy slider. */
ALWAYS_INLINE score_pair score_screens(scorer side, const position *pos, int king,
                                       score_pair *danger) {
    bitboard snipers =
        pos->by_color[side.them] & ((attacks_bishop(king, 0) & position_diagonal_sliders(pos)) |
                                    (attacks_rook(king, 0) & position_straight_sliders(pos)));
    score_pair score = 0;
    while (snipers) {
        bitboard screen = attacks_between(king, bb_pop(&snipers)) & position_occupied(pos);
        if (bb_count(screen) != 1) {
            continue;
        }
        int piece = pos->board[bb_first(screen)];
        *danger += WEIGH(side, danger_blocker[0], 1);
        score += piece_color(piece) == side.us
                     ? WEIGH(side, pinned[piece_type(piece)], 1)
                     : WEIGH(side, discovered_check[piece_type(piece) != PAWN], 1);
    }
    return score;
}

ALWAYS_INLINE score_pair danger_of_checks(scorer side, int type, bitboard checks, bitboard safe) {
    int row = type - KNIGHT;
    int safe_checks = min_int(bb_count(checks & safe), 2);
    score_pair danger = WEIGH(side, danger_safe_check[row][safe_checks], 1);
    if (type != QUEEN) {
        danger += WEIGH(side, danger_unsafe_check[row], (checks & ~safe) != 0);
    }
    return danger;
}

/* Who controls the squares round the king and on its wing. */
ALWAYS_INLINE score_pair danger_of_control(scorer side, const position *pos, const attack_map *map,
                                           bitboard weak) {
    const bitboard *ours = map->by_type[side.us];
    bitboard zone = map->king_zone[side.us];
    static const uint8_t first_flank_file[8] = {0, 0, 0, 2, 2, 4, 4, 4};
    bitboard flank = BB_QUEENSIDE << first_flank_file[square_file(map->king[side.us])] &
                     rank_band(side.us, 0, 4);
    int flights = bb_count(ours[KING] & ~pos->by_color[side.us] & ~map->any[side.them]);
    score_pair danger = WEIGH(side, danger_weak_square[0], bb_count(zone & weak));
    danger += WEIGH(side, danger_flank[0], bb_count(flank & map->any[side.them]));
    danger += WEIGH(side, danger_flank[1], bb_count(flank & map->twice[side.them]));
    danger += WEIGH(side, danger_flank[2], bb_count(flank & map->any[side.us]));
    danger += WEIGH(side, danger_defender[0], (ours[KING] & ours[KNIGHT]) != 0);
    danger += WEIGH(side, danger_defender[1], (ours[KING] & ours[BISHOP]) != 0);
    danger += WEIGH(side, danger_defender[2], (ours[KING] & ours[QUEEN]) != 0);
    danger += WEIGH(side, danger_flights[min_int(flights, 3)], 1);
    return danger + WEIGH(side, danger_to_move[0], pos->side == side.them);
}

ALWAYS_INLINE score_pair score_attack(scorer side, const position *pos, const attack_map *map,
                                      bool faces_queen, score_pair *danger) {
    const bitboard *ours = map->by_type[side.us];
    const bitboard *theirs = map->by_type[side.them];
    int king = map->king[side.us];
    /* Attacked, and defended at most by the king or the queen. */
    bitboard weak = map->any[side.them] & ~map->twice[side.us] &
                    (~map->any[side.us] | ours[KING] | ours[QUEEN]);
    bitboard safe = ~map->any[side.us] | (weak & map->twice[side.them]);
    bitboard occupied = position_occupied(pos) ^ position_pieces(pos, side.us, QUEEN);
    bitboard open = ~pos->by_color[side.them];
    bitboard diagonals = attacks_bishop(king, occupied) & open;
    bitboard lines = attacks_rook(king, occupied) & open;

    *danger += danger_of_control(side, pos, map, weak);
    *danger += danger_of_checks(side, KNIGHT, attacks_knight(king) & open & theirs[KNIGHT], safe);
    *danger += danger_of_checks(side, BISHOP, diagonals & theirs[BISHOP], safe);
    *danger += danger_of_checks(side, ROOK, lines & theirs[ROOK], safe);
    *danger +=
        danger_of_checks(side, QUEEN, (diagonals | lines) & theirs[QUEEN], safe & ~ours[QUEEN]);
    int exposure = bb_count((diagonals | lines) & ~occupied);
    return WEIGH(side, king_exposure[faces_queen][exposure * 12 / 28], 1);
}

ALWAYS_INLINE score_pair score_king(scorer side, const position *pos, const attack_map *map) {
    bool faces_queen = position_pieces(pos, side.them, QUEEN) != 0;
    /* A lesser force seldom mates, and looking for its attack would be much of an ending's cost. */
    bool faces_attack = faces_queen | (bb_count(officers(pos, side.them)) >= 3);
    score_pair danger =
        map->danger[side.us] + WEIGH(side, danger_base[faces_attack ? faces_queen : 2], 1);
    score_pair score = score_screens(side, pos, map->king[side.us], &danger);
    if (faces_attack) {
        score += score_attack(side, pos, map, faces_queen, &danger);
    }
    score += WEIGH(side, castling_rights[pos->castling >> (2 * side.us) & 3], 1);
    return score - eval_danger_penalty(danger);
}
