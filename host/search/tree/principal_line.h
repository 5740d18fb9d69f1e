/* The principal variation as the search last saw it, for whoever works beside that search. A plain
 * value, so it can go to another rank. */
#pragma once
#include "search/tree/hash_table.h"

enum { LINE_PLIES_MAX = 20, LINE_PAST_KEYS = 17 };

typedef struct {
    position root;
    int past_count;
    uint64_t
        past[LINE_PAST_KEYS]; /* of the positions before the root that could repeat, oldest first */
    int depth;                /* of the iteration that will search it next; 0 for no line */
    int score;
    int length;
    chess_move moves[LINE_PLIES_MAX];
    uint8_t depths[LINE_PLIES_MAX]; /* that the node before each move will be searched to */
} principal_line;

/* Sets all but the root and its past. The line is `pv` and goes on through the table. If an earlier
 * search went deeper than `depth`, it is that search's line instead. */
void principal_line_trace(principal_line *line, const hash_table *table, int depth, int score,
                          const variation *pv);
