/* What only rank 0 has: the question, the answer so far, and when the search must end. */
#pragma once
#include "search/parallel/pool.h"
#include "search/root/time_budget.h"

typedef struct {
    worker_pool *pool;
    const game_state *game;
    const search_limits *limits;
    int multi_pv;
    search_listener listener;
    search_result *result;
    time_budget budget;
    int64_t start_ns;
    int64_t clock_start_ns; /* later than the start after pondering */
    int64_t next_poll_ns, last_pulse_ns;
    bool pondering;
    bool stop_at_ponder_hit;
    bool stop_requested;
    bool has_move;
    uint64_t reprieve_nodes; /* no limit ends the search until this rank's host has so many */
} root_state;

/* `listener` may be NULL. Clears the result. */
root_state root_begin(worker_pool *pool, const search_settings *settings, const game_state *game,
                      const search_limits *limits, const search_listener *listener,
                      search_result *result);

/* By the scheduler, between turns: hears the listener, and says whether the search must end. */
bool root_must_stop(root_state *root);

/* Of all ranks, with what the others last reported. */
search_counters root_total_counters(const root_state *root);
uint64_t root_total_nodes(const root_state *root);

static inline int64_t root_elapsed_ns(const root_state *root) {
    return root->pool->now_ns - root->start_ns;
}
