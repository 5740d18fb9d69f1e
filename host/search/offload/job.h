/* A node as a job for a core, and the count of a rank's jobs. */
#pragma once
#include "accel/accel.h"
#include "search/tree/worker.h"

typedef struct {
    accel *cores;
    search_counters *counters;
    uint64_t made;
    int in_flight;
} job_ledger;

/* All but the tag and beta. */
void job_describe(job_ledger *ledger, worker *self, const node *here, accel_job *job);

/* As accel_submit and accel_poll, and counted. */
bool job_submit(job_ledger *ledger, const accel_job *job);
int job_poll(job_ledger *ledger, accel_result *results, int most);

/* Whether the core finished the job, and gave no illegal move. */
bool job_was_answered(const accel_job *job, const accel_result *result);
