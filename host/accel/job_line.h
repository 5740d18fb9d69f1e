/* A device's jobs that wait for a slot, and its results that wait to be polled. Starts zeroed. */
#pragma once
#include "accel/config.h"
#include "core/job.h"

enum {
    DEVICE_QUEUE_LENGTH = 64,
    DEVICE_CAPACITY_MAX = DEVICE_QUEUE_LENGTH + ACCEL_CORES_MAX * CORE_SLOTS,
};

/* Both are oldest first. */
typedef struct {
    int waiting_count, ended_count;
    const core_job *waiting[DEVICE_CAPACITY_MAX];
    core_result ended[DEVICE_CAPACITY_MAX];
} job_line;

void job_line_add(job_line *line, const core_job *job);
const core_job *job_line_take(job_line *line); /* one is waiting */

/* Ends the job as cancelled if it is still waiting, and returns whether it was. */
bool job_line_cancel(job_line *line, const core_job *job);

void job_line_end(job_line *line, core_result result);
int job_line_collect(job_line *line, core_result *results, int max_results);
