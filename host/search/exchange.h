/* Static exchange evaluation: what a move wins once both sides have captured on its square for as
 * long as it pays. It ignores pins and promotions by the recapturing pawns. */
#pragma once
#include "chess/position.h"

/* By type. Kings and NO_TYPE are worth nothing. */
static const int exchange_value[PIECE_TYPES + 1] = {100, 325, 325, 500, 950, 0, 0};

/* What `move` takes and promotes to, before any answer. */
static inline int exchange_first_gain(const position *pos, chess_move move) {
    int gain = exchange_value[position_victim(pos, move)];
    if (move_is_promotion(move))
        gain += exchange_value[move_promoted_type(move)] - exchange_value[PAWN];
    return gain;
}

/* Whether the legal `move` gains at least `threshold` centipawns. */
bool exchange_gains(const position *pos, chess_move move, int threshold);
