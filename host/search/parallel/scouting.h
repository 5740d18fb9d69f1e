/* What a rank does when no one has a task for it. It scouts: it searches the root by itself, as
 * deep as rank 0 or a little deeper, for what that leaves in the hash table and its own histories.
 * Any task comes first, and the scout then waits where it is. */
#pragma once
#include "search/parallel/pool.h"

typedef struct {
    worker_pool *pool;
    task root; /* its depth is that of rank 0's iteration, and its best_score that of the last */
    bool is_unsent;
    pooled_worker *scout;
    root_choice choice;
} scouting_state;

/* On rank 0, by the root's worker: an iteration starts. */
void scouting_announce(scouting_state *state, worker *self, const position *pos, int score);

/* By the scheduler of another rank. */
void scouting_hear(scouting_state *state, const task *root);
