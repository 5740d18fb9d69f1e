#include "search/parallel/pool.h"

#include <stdlib.h>

void pool_begin(worker_pool *pool, const transport *link, int64_t now_ns) {
    pool->rank = link ? link->rank : 0;
    pool->ranks = link ? link->size : 1;
    pool->now_ns = now_ns;
    pool->is_over = pool->is_asked = false;
    pool->loan_count = 0;
}

static void destroy(pooled_worker *self) {
    coroutine_destroy(self->routine);
    network_sums_destroy(self->search.sums);
    free(self);
}

void pool_release(worker_pool *pool) {
    while (pool->worker_count > 0)
        destroy(pool->workers[--pool->worker_count]);
}

static void live(void *argument) {
    pooled_worker *self = argument;
    for (;;) {
        self->life(self, self->context);
        assert(self->split_count == 0);
        pool_suspend(self, WORKER_FINISHED);
    }
}

pooled_worker *pool_find_free(worker_pool *pool) {
    for (int i = 0; i < pool->worker_count; i++)
        if (pool->workers[i]->state == WORKER_FREE)
            return pool->workers[i];
    pooled_worker *self = pool->worker_count < WORKERS_MAX ? calloc(1, sizeof *self) : NULL;
    if (!self)
        return NULL;
    self->routine = coroutine_create(live, self);
    self->search.sums = network_sums_create(network_kernels_best());
    if (!self->routine || !self->search.sums) {
        destroy(self);
        return NULL;
    }
    self->search.tree = pool->tree;
    self->pool = pool;
    self->index = pool->worker_count;
    pool->workers[pool->worker_count++] = self;
    return self;
}

void pool_start(pooled_worker *self, worker_role role, worker_life *life, void *context) {
    assert(self->state == WORKER_FREE || self->state == WORKER_RESERVED);
    self->search.unwinding = false;
    self->search.may_split = role != ROLE_SCOUT;
    self->search.root = NULL;
    self->role = role;
    self->life = life;
    self->context = context;
    self->nodes = 0;
    self->state = WORKER_READY;
}

void pool_suspend(pooled_worker *self, worker_state state) {
    self->state = state;
    coroutine_yield(self->routine);
}

void pool_end_turn(worker *self) {
    pool_suspend(pooled(self), WORKER_READY);
}

void pool_give_turn(pooled_worker *self, uint64_t nodes) {
    assert(self->state == WORKER_READY);
    search_counters *counters = &self->search.tree->counters;
    uint64_t before = counters->host_nodes;
    self->search.tree->turn_end_nodes = before + nodes;
    coroutine_resume(self->routine);
    self->nodes += counters->host_nodes - before;
    if (self->role == ROLE_SCOUT)
        counters->scouted_nodes += counters->host_nodes - before;
}

bool pool_has_work(const worker_pool *pool) {
    for (int i = 0; i < pool->worker_count; i++)
        if (pool->workers[i]->state == WORKER_READY && pool->workers[i]->role != ROLE_SCOUT)
            return true;
    return false;
}
