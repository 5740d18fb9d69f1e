/* What the jobs of cores that run ahead have in common, during one search. */
#pragma once
#include "search/offload/job.h"
#include "search/offload/residuals.h"

enum {
    /* So few lines escape every reduction that a slot's stack seldom runs out at this depth. */
    JOB_PLAN_DEPTH_MAX = ACCEL_DEPTH_MAX,
    JOB_PLAN_SCORE_MAX = 2000, /* with a greater lead, neither side needs help */
};

typedef struct {
    search_tree *tree;
    job_ledger *ledger;
    residual_fit residuals;
    int generation;
    int past_count;
    uint64_t keys[ROOT_PAST_KEYS + 1]; /* before the root, and then its own */
} job_plan;

/* With the first outlook of a search. */
void job_plan_take_root(job_plan *plan, const root_outlook *outlook);

/* Whether a job here can neither meet Chess960's castling nor hide an endgame table's verdict. */
bool job_plan_allows(const job_plan *plan, const position *pos);

/* All but the tag, beta and history. */
void job_plan_describe(const job_plan *plan, const position *pos, int depth, accel_job *job);
