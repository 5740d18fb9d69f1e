/* CORES_AWAITED: a node's worker sleeps until a core has searched the node. A job's tag is its
 * worker's index. */
#pragma once
#include "search/offload/job.h"
#include "search/parallel/pool.h"

typedef enum { JOB_NONE, JOB_UNSENT, JOB_SENT, JOB_CANCELLED } job_stage;

typedef struct {
    job_stage stage;
    accel_job job;
    accel_result result;
} awaited_job;

typedef struct {
    worker_pool *pool;
    job_ledger *ledger;
    awaited_job by_worker[WORKERS_MAX];
} waiting_state;

/* Before a search in this mode. */
void waiting_begin(waiting_state *state, worker_pool *pool, job_ledger *ledger);

/* By the scheduler: sends the jobs that are ready, and cancels those that no longer matter. */
void waiting_submit(waiting_state *state);
void waiting_take_result(waiting_state *state, const accel_result *result);
