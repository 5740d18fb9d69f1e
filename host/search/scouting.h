/* Private to this folder: what a rank does when no one has a task for it. It scouts: it searches
 * the root by itself, a little deeper than rank 0, for what that leaves in the hash table and its
 * own histories. Any task comes first, and the scout then waits where it is. */
#pragma once
#include "search/worker.h"

/* On rank 0, by the root's worker: an iteration starts. */
void scouting_announce(worker *self, int depth, int score);

/* The life of a scout. */
void scouting_run(worker *self);

/* By the scheduler of another rank. */
void scouting_hear(searcher *rank, const task *root);
