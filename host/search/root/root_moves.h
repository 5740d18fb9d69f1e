/* The moves that the root may play, and what endgame tables know of each. */
#pragma once
#include "knowledge/kbnk.h"
#include "search/root/root.h"

typedef struct {
    chess_move move;
    int merit;   /* the search only chooses among those with the most; 0 if no table knows */
    int outcome; /* by Syzygy tables: 1, 0 or -1 for the mover's win, draw or loss */
} root_move;

typedef struct {
    int count;
    root_move moves[MOVES_MAX];
} root_moves;

/* Also decides whether the search looks further positions up, and sets is_from_tables. The worker
 * may be suspended here. */
void root_moves_list(worker *self, root_state *root, kbnk_table **kbnk, root_moves *list);

const root_move *root_moves_find(const root_moves *list, chess_move move);

/* Leaves the search the best of the moves that are not `taken`. */
void root_moves_offer(const root_moves *list, const chess_move *taken, int taken_count,
                      root_choice *choice);
