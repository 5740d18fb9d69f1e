/* Cores that run on this processor, and only while they are polled, with a queue in front. */
#include <stdlib.h>

#include "accel/backend.h"
#include "base/util.h"

typedef struct {
    void *state;
    const core_job *jobs[CORE_SLOTS]; /* NULL when idle */
    int busy_slots;
    bool is_stirring; /* with no job it may still have entries to give */
} pooled_core;

typedef struct {
    accel_device base;
    const accel_backend *backend;
    int core_count;
    pooled_core cores[ACCEL_CORES_MAX];
    job_line line;
} core_pool;

static void close_pool(accel_device *self) {
    core_pool *pool = (core_pool *)self;
    for (int i = 0; i < pool->core_count; i++)
        pool->backend->close(pool->cores[i].state);
    free(pool);
}

static void load(accel_device *self, const core_weights *weights, const core_margins *margins) {
    core_pool *pool = (core_pool *)self;
    for (int i = 0; i < pool->core_count; i++)
        pool->backend->load(pool->cores[i].state, weights, margins);
}

static void forget(accel_device *self) {
    core_pool *pool = (core_pool *)self;
    for (int i = 0; i < pool->core_count; i++)
        pool->backend->forget(pool->cores[i].state);
}

static void submit(accel_device *self, const core_job *job) {
    job_line_add(&((core_pool *)self)->line, job);
}

static void give_entry(accel_device *self, const core_entry *entry) {
    core_pool *pool = (core_pool *)self;
    for (int i = 0; i < pool->core_count; i++)
        pool->backend->give_entry(pool->cores[i].state, entry);
}

static void give_residuals(accel_device *self, const core_residual *residuals, int count) {
    core_pool *pool = (core_pool *)self;
    for (int i = 0; i < pool->core_count; i++)
        pool->backend->give_residuals(pool->cores[i].state, residuals, count);
}

static void run_core(core_pool *pool, pooled_core *core, int cycles) {
    for (int slot = 0; slot < CORE_SLOTS && pool->line.waiting_count; slot++) {
        if (!core->jobs[slot]) {
            core->jobs[slot] = job_line_take(&pool->line);
            core->busy_slots++;
            pool->backend->start(core->state, slot, core->jobs[slot]);
        }
    }
    core_result results[CORE_SLOTS];
    int reported = pool->base.reported.count;
    unsigned ended = core->busy_slots || core->is_stirring
                         ? pool->backend->run(core->state, cycles, results)
                         : 0;
    core->is_stirring = core->busy_slots || pool->base.reported.count > reported;
    while (ended) {
        int slot = __builtin_ctz(ended);
        ended &= ended - 1;
        results[slot].slot = (int)(core - pool->cores) * CORE_SLOTS + slot;
        job_line_end(&pool->line, results[slot]);
        core->jobs[slot] = NULL;
        core->busy_slots--;
    }
}

static int poll_pool(accel_device *self, core_result *results, int max_results) {
    core_pool *pool = (core_pool *)self;
    if (!pool->line.ended_count)
        for (int i = 0; i < pool->core_count; i++)
            run_core(pool, &pool->cores[i], self->cycles_per_poll);
    return job_line_collect(&pool->line, results, max_results);
}

static void cancel(accel_device *self, const core_job *job) {
    core_pool *pool = (core_pool *)self;
    if (job_line_cancel(&pool->line, job))
        return;
    for (int i = 0; i < pool->core_count; i++)
        for (int slot = 0; slot < CORE_SLOTS; slot++)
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
    int rounds = max_int(backend->cycles_per_poll / config->cores / CORE_SLOTS, 1);
    pool->base = (accel_device){close_pool,
                                load,
                                forget,
                                submit,
                                cancel,
                                poll_pool,
                                give_entry,
                                give_residuals,
                                .cycles_per_poll = rounds * CORE_SLOTS,
                                .slots = config->cores * CORE_SLOTS,
                                .queue_length = DEVICE_QUEUE_LENGTH};
    pool->backend = backend;
    accel_config core_config = *config;
    for (; pool->core_count < config->cores; pool->core_count++) {
        status result = backend->open(&core_config, &pool->base.reported,
                                      &pool->cores[pool->core_count].state, error);
        if (result != STATUS_OK) {
            close_pool(&pool->base);
            return result;
        }
        core_config.trace_path = NULL;
        core_config.watcher = NULL;
    }
    *opened = &pool->base;
    return STATUS_OK;
}
