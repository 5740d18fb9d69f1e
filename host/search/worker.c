#include "search/worker.h"

#include "search/scouting.h"
#include "search/split.h"
#include "search/tree.h"

static void live(void *argument) {
    worker *self = argument;
    for (;;) {
        if (self->lender == NO_RANK)
            tree_deepen(self);
        else if (self->lender == NO_LENDER)
            scouting_run(self);
        else
            split_run_task(self);
        worker_suspend(self, WORKER_FINISHED);
    }
}

worker *worker_find_free(searcher *rank) {
    for (int i = 0; i < rank->worker_count; i++)
        if (rank->workers[i]->state == WORKER_FREE)
            return rank->workers[i];
    worker *self = rank->worker_count < WORKERS_MAX ? calloc(1, sizeof *self) : NULL;
    if (!self)
        return NULL;
    self->routine = coroutine_create(live, self);
    if (!self->routine) {
        free(self);
        return NULL;
    }
    self->rank = rank;
    self->index = rank->worker_count;
    rank->workers[rank->worker_count++] = self;
    return self;
}

void worker_destroy(worker *self) {
    coroutine_destroy(self->routine);
    free(self);
}

search_counters rank_total_counters(const searcher *rank) {
    search_counters total = rank->counters;
    const search_result *result = rank->root.result;
    for (int other = 1; result && other < result->ranks; other++)
        search_counters_add(&total, &result->by_rank[other]);
    return total;
}
