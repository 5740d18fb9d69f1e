/* Keeps a board full of jobs of one depth, and measures what it and its link then do. */
#pragma once
#include "accel/accel.h"
#include "core/model.h"

typedef struct {
    int depth;
    int busy; /* the most jobs in flight, and so slots at work; 0 for all that the board takes */
    int64_t jobs; /* the least to measure */
} workout_plan;

typedef struct {
    int depth, busy;
    int64_t jobs;
    double seconds; /* by the board's clock */
    double positions_per_second, jobs_per_second, nodes_per_job, cycles_per_node;
    /* Shares of the time: of the slots holding a job, and of the link's busier direction. */
    double core_use, link_use;
    /* Shares of the cycles that jobs took. A core counts the first two; the rest is divided as
     * the model spends it on the first of the same jobs. */
    double loading_share, entering_share, spent_shares[CORE_SPENT_KINDS];
} workout_report;

/* The jobs are these positions, with the features of play and a bound near the evaluation.
 * The device must have a meter, and no job in flight. Blocks. */
status workout_run(accel *device, const position *positions, int position_count, workout_plan plan,
                   workout_report *report, error_message *error);
