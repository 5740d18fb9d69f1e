/* Where a man stands: on the board, and in relation to each king. */
#pragma once
#include "eval/scorer.h"

enum { OWN_KING, ENEMY_KING };

/* The layers below, summed once for play. Squares are as the man's owner sees them. */
typedef struct {
    score_pair by_king[2][SQUARES][KING][SQUARES];
} placement_table;

/* `king` is as its owner sees it. Regions are small where kings spend the middlegame. */
ALWAYS_INLINE int king_region_of(int king) {
    static const uint8_t regions[8][4] = {{2, 2, 1, 0}, {4, 4, 3, 3}, {6, 6, 5, 5}, {6, 6, 5, 5},
                                          {7, 7, 7, 7}, {7, 7, 7, 7}, {7, 7, 7, 7}, {7, 7, 7, 7}};
    return regions[square_row(king)][edge_distance(square_file(king))];
}

ALWAYS_INLINE score_pair place_on_board(scorer side, int type, int square) {
    int edge = edge_distance(square_file(square));
    return WEIGH(side, piece_square[type][square_row(square)][edge], 1);
}

/* The plain table is counted with the own king's layers. */
ALWAYS_INLINE score_pair place_by_king(scorer side, int whose, int king, int type, int square) {
    int rank = square_row(square);
    int ranks_ahead = rank - square_row(king);
    int files_apart = abs(square_file(square) - square_file(king));
    int file = square_file(king) < 4 ? 7 - square_file(square) : square_file(square);
    int region = king_region_of(whose == OWN_KING ? king : square_relative(BLACK, king));
    score_pair score = whose == OWN_KING ? place_on_board(side, type, square) : 0;
    score += WEIGH(side, king_offset[whose][type][ranks_ahead + 7][files_apart], 1);
    return score + WEIGH(side, king_region[whose][region][type][rank][file], 1);
}

static inline void placement_fill(placement_table *table, const host_weights *weights) {
    scorer side = scorer_for(weights, NULL, WHITE);
    for (int whose = OWN_KING; whose <= ENEMY_KING; whose++) {
        for (int king = 0; king < SQUARES; king++) {
            for (int type = PAWN; type < KING; type++) {
                for (int square = 0; square < SQUARES; square++) {
                    table->by_king[whose][king][type][square] =
                        place_by_king(side, whose, king, type, square);
                }
            }
        }
    }
}

/* For any man but a king. With no table, the layers are read one by one. */
ALWAYS_INLINE score_pair score_placement(scorer side, const placement_table *table,
                                         const int kings[COLORS], int type, int square) {
    int own = square_relative(side.us, kings[side.us]);
    int enemy = square_relative(side.us, kings[side.them]);
    square = square_relative(side.us, square);
    if (!table) {
        score_pair score = place_by_king(side, OWN_KING, own, type, square);
        return score + place_by_king(side, ENEMY_KING, enemy, type, square);
    }
    return table->by_king[OWN_KING][own][type][square] +
           table->by_king[ENEMY_KING][enemy][type][square];
}
