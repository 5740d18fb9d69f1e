/* A rank's use of its cores, in whichever mode the search has. Only the scheduler calls these. */
#pragma once
#include "search/offload/ahead.h"
#include "search/offload/waiting.h"

typedef struct {
    worker_pool *pool;
    job_ledger ledger;
    waiting_state waiting;
    ahead_state ahead;
    bool is_on_clock; /* then the search does not wait to hear what its cancelled jobs had done */
} offload_state;

/* Chooses the tree's mode. `cores` may be NULL, and `job_depth` is as in search_settings. With a
 * `share` of no count, no rank has cores. */
void offload_begin(offload_state *self, worker_pool *pool, accel *cores, core_share share,
                   int job_depth);

/* Sends jobs and takes in results. Once the search is over, it cancels them instead. */
void offload_feed(offload_state *self);
