/* A node's moves, in the order in which the core's array finds them. */
#pragma once
#include "chess/movegen.h"

typedef struct {
    int count;
    uint32_t ranked[MOVES_MAX]; /* the least comes first */
} model_moves;

/* Lists the legal moves that end on `targets`; with `noisy`, only those of quiescence. */
void model_moves_list(model_moves *list, const position *pos, bool noisy, bitboard targets);

/* Removes and returns the first move of a list that is not empty. */
chess_move model_moves_take(model_moves *list);
