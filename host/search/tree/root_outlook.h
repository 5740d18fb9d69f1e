/* The root as the search last saw it, for the cores that work beside that search. A plain value, so
 * it can go to another rank. */
#pragma once
#include "search/tree/hash_table.h"

enum { ROOT_PAST_KEYS = 17 };

typedef struct {
    position pos;
    int past_count;
    uint64_t past[ROOT_PAST_KEYS]; /* of the earlier positions that could repeat, oldest first */
    int depth; /* of the iteration that will search it next; 0 if there is none */
    int score;
    chess_move move; /* the best; MOVE_NONE if there is none yet */
} root_outlook;

/* Sets all but the position and its past. If an earlier search went deeper than `depth`, the
 * outlook is what that left in the table. */
void root_outlook_gather(root_outlook *outlook, const hash_table *table, int depth, int score,
                         const variation *pv);
