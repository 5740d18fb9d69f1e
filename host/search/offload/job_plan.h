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
    int least_job_depth, least_report_depth;
    int past_count;
    uint64_t keys[LINE_PAST_KEYS + LINE_PLIES_MAX]; /* before the root, and then along the line */
} job_plan;

/* With the first line of a search. */
void job_plan_take_root(job_plan *plan, const principal_line *line);

/* Whether a job here can neither meet Chess960's castling nor hide an endgame table's verdict. */
bool job_plan_allows(const job_plan *plan, const position *pos);

/* All but the tag and beta, for a position whose parents are the first `ply` of the line. */
void job_plan_describe(const job_plan *plan, const position *pos, int ply, int depth,
                       accel_job *job);

/* Likewise, for the node that a worker is in. Such a job takes no help. */
void job_plan_describe_at(const job_plan *plan, worker *self, const node *here, int depth,
                          accel_job *job);
