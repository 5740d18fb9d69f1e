/* Private to verify: one batch of jobs, and the two ways of running it. */
#pragma once
#include "core/random_jobs.h"
#include "lab/verify_report.h"

enum { VERIFY_NO_SLOT = -1 };

typedef struct {
    const verify_config *config;
    int64_t seed;
    int job_count;
    verify_report *report;
    accel *rtl;
    core_model *models;  /* one for each core */
    shadow_core *shadow; /* NULL unless the core's turns can be watched */
    random_jobs source;
    /* By number, which is a job's tag too */
    accel_job jobs[VERIFY_BATCH_JOBS];
    shadow_job modelled[VERIFY_BATCH_JOBS];
    bool is_answered[VERIFY_BATCH_JOBS];
    int slot_of[VERIFY_BATCH_JOBS];
} verify_batch;

/* verify_batch.c */
bool verify_batch_is_over(const verify_batch *run);
/* Counts a job whose model has ended. `rtl` is NULL if it was never answered. */
void verify_batch_judge(verify_batch *run, int number, const accel_result *rtl);
/* Counts an entry. Either may be NULL, for one that only the other gave. */
void verify_batch_judge_entry(verify_batch *run, int number, const core_entry *model,
                              const core_entry *rtl);
bool verify_entries_agree(const core_entry *model, const core_entry *rtl);
/* Keeps every slot busy with the jobs that `takes`, and cancels some. `poll` gives how many it has
 * judged, or -1 to give up. */
void verify_batch_feed(verify_batch *run, bool (*takes)(const accel_job *job),
                       int (*poll)(verify_batch *run, int newest, int silent_polls));

/* verify_in_step.c, for a core whose turns can be watched. A replay keeps the trace to the turns
 * around `known`'s, if that is not NULL. */
void verify_in_step(verify_batch *run);
void verify_replay(verify_batch *run, const verify_mismatch *known);

/* verify_by_results.c, for any other. */
void verify_by_results(verify_batch *run);
