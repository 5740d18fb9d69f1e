#include "search/offload/offload.h"

#include "search/parallel/split.h"

enum { RESULTS_PER_POLL = 128 };

void offload_begin(offload_state *self, worker_pool *pool, accel *cores, core_share share,
                   int job_depth) {
    search_tree *tree = pool->tree;
    self->pool = pool;
    self->is_on_clock = false;
    self->ledger = (job_ledger){.cores = cores, .counters = &tree->counters};
    bool runs_ahead = tree->use.lookahead && tree->use.hash_cutoffs && tree->use.core_selectivity;
    tree->traces_line = runs_ahead && share.count > 0;
    if (!cores)
        return;
    tree->counters.cores = (accel_slots(cores) + ACCEL_SLOTS - 1) / ACCEL_SLOTS;
    tree->counters.bitstream = accel_bitstream(cores);
    if (runs_ahead)
        ahead_begin(&self->ahead, tree, &self->ledger, share, pool->rank == 0);
    else
        waiting_begin(&self->waiting, pool, &self->ledger);
    if (job_depth)
        tree->job_depth = job_depth;
}

static void collect_results(offload_state *self) {
    accel_result results[RESULTS_PER_POLL];
    int count = self->ledger.in_flight ? job_poll(&self->ledger, results, RESULTS_PER_POLL) : 0;
    for (int i = 0; i < count; i++) {
        if (self->pool->tree->offloading == CORES_AHEAD)
            ahead_take_result(&self->ahead, &results[i]);
        else
            waiting_take_result(&self->waiting, &results[i]);
    }
}

/* Starts one more worker on this rank's own split points, to have one more job in flight. */
static bool widen(offload_state *self) {
    worker_pool *pool = self->pool;
    bool has_room = self->ledger.in_flight < accel_capacity(self->ledger.cores);
    pooled_worker *taker = has_room && !pool->is_over ? pool_find_free(pool) : NULL;
    task work;
    if (!taker || !split_lend(pool, pool->rank, &work))
        return false;
    split_assign(taker, pool->rank, &work);
    return true;
}

void offload_feed(offload_state *self) {
    switch (self->pool->tree->offloading) {
    case CORES_UNUSED:
        break;
    case CORES_AWAITED:
        waiting_submit(&self->waiting);
        if (!pool_has_work(self->pool) && !widen(self))
            collect_results(self);
        break;
    case CORES_AHEAD:
        if (self->pool->is_over)
            ahead_cancel_jobs(&self->ahead);
        if (self->pool->is_over && self->is_on_clock)
            accel_abandon(self->ledger.cores);
        collect_results(self);
        if (!self->pool->is_over)
            ahead_feed(&self->ahead, self->pool->now_ns);
        accel_send(self->ledger.cores);
        break;
    }
}
