/* Cores that run on this processor, and only while they are polled, with a queue in front. */
#include <stdlib.h>
#include <string.h>

#include "accel/backend.h"
#include "base/util.h"

enum { CAPACITY_MAX = DEVICE_QUEUE_LENGTH + ACCEL_CORES_MAX * ACCEL_SLOTS };

typedef struct {
    void *state;
    const accel_job *jobs[ACCEL_SLOTS]; /* NULL when idle */
    int busy_slots;
} pooled_core;

typedef struct {
    accel_device base;
    const accel_backend *backend;
    int core_count;
    pooled_core cores[ACCEL_CORES_MAX];
    int waiting_count, ended_count;
    const accel_job *waiting[CAPACITY_MAX]; /* oldest first */
    accel_result ended[CAPACITY_MAX];       /* not yet polled */
} core_pool;

static void close_pool(accel_device *self) {
    core_pool *pool = (core_pool *)self;
    for (int i = 0; i < pool->core_count; i++)
        pool->backend->close(pool->cores[i].state);
    free(pool);
}

static void load_weights(accel_device *self, const chip_weights *weights) {
    core_pool *pool = (core_pool *)self;
    for (int i = 0; i < pool->core_count; i++)
        pool->backend->load_weights(pool->cores[i].state, weights);
}

static void forget(accel_device *self) {
    core_pool *pool = (core_pool *)self;
    for (int i = 0; i < pool->core_count; i++)
        pool->backend->forget(pool->cores[i].state);
}

static void submit(accel_device *self, const accel_job *job) {
    core_pool *pool = (core_pool *)self;
    pool->waiting[pool->waiting_count++] = job;
}

static const accel_job *take_waiting(core_pool *pool, int index) {
    const accel_job *job = pool->waiting[index];
    pool->waiting_count--;
    for (int i = index; i < pool->waiting_count; i++)
        pool->waiting[i] = pool->waiting[i + 1];
    return job;
}

static void run_core(core_pool *pool, pooled_core *core, int cycles) {
    for (int slot = 0; slot < ACCEL_SLOTS && pool->waiting_count; slot++) {
        if (!core->jobs[slot]) {
            core->jobs[slot] = take_waiting(pool, 0);
            core->busy_slots++;
            pool->backend->start(core->state, slot, core->jobs[slot]);
        }
    }
    accel_result results[ACCEL_SLOTS];
    unsigned ended = core->busy_slots ? pool->backend->run(core->state, cycles, results) : 0;
    while (ended) {
        int slot = __builtin_ctz(ended);
        ended &= ended - 1;
        results[slot].slot = (int)(core - pool->cores) * ACCEL_SLOTS + slot;
        pool->ended[pool->ended_count++] = results[slot];
        core->jobs[slot] = NULL;
        core->busy_slots--;
    }
}

static int poll_pool(accel_device *self, accel_result *results, int max_results) {
    core_pool *pool = (core_pool *)self;
    if (!pool->ended_count) {
        int rounds = max_int(pool->backend->cycles_per_poll / pool->core_count / ACCEL_SLOTS, 1);
        for (int i = 0; i < pool->core_count; i++)
            run_core(pool, &pool->cores[i], rounds * ACCEL_SLOTS);
    }
    int count = min_int(pool->ended_count, max_results);
    pool->ended_count -= count;
    memcpy(results, pool->ended, (size_t)count * sizeof *results);
    memmove(pool->ended, pool->ended + count, (size_t)pool->ended_count * sizeof *results);
    return count;
}

static void cancel(accel_device *self, const accel_job *job) {
    core_pool *pool = (core_pool *)self;
    for (int i = 0; i < pool->waiting_count; i++) {
        if (pool->waiting[i] == job) {
            take_waiting(pool, i);
            pool->ended[pool->ended_count++] =
                (accel_result){.tag = job->tag, .outcome = ACCEL_CANCELLED};
            return;
        }
    }
    for (int i = 0; i < pool->core_count; i++)
        for (int slot = 0; slot < ACCEL_SLOTS; slot++)
            if (pool->cores[i].jobs[slot] == job)
                pool->backend->cancel(pool->cores[i].state, slot);
}

status core_pool_open(const accel_config *config, accel_device **opened, error_message *error) {
    const accel_backend *backend =
        config->kind == ACCEL_MODEL ? &accel_model_backend : &accel_sim_backend;
    if (!backend)
        return error_set(error, STATUS_BAD_INPUT,
                         "this build has no simulated core: install Verilator and build again");
    core_pool *pool = calloc(1, sizeof *pool);
    if (!pool)
        return error_set(error, STATUS_FAILED, "out of memory for the accelerator");
    pool->base =
        (accel_device){close_pool, load_weights, forget, submit, cancel, poll_pool, NULL, 0};
    pool->backend = backend;
    accel_config core_config = *config;
    for (; pool->core_count < config->cores; pool->core_count++) {
        status result = backend->open(&core_config, &pool->cores[pool->core_count].state, error);
        if (result != STATUS_OK) {
            close_pool(&pool->base);
            return result;
        }
        core_config.trace_path = NULL;
    }
    *opened = &pool->base;
    return STATUS_OK;
}
