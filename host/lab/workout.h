/* Keeps a board full of jobs of one depth, and measures what it and its link then do. */
#pragma once
#include "accel/accel.h"

typedef struct {
    int depth;
    int64_t jobs;
    double seconds; /* by the board's clock */
    double positions_per_second, jobs_per_second, nodes_per_job, cycles_per_node;
    /* Shares of the time: of the slots holding a job, and of the link's busier direction. */
    double core_use, link_use;
    /* Shares of the cycles that jobs took. The rest went on leaving nodes, on null and illegal
     * moves, and on targets whose moves were all pruned. */
    double loading_share, entering_share;
} workout_report;

/* The jobs are these positions, with the features of play and a bound near the evaluation.
 * The device must have a meter, and no
 * job in flight. Blocks until at least `jobs` have been measured. */
status workout_run(accel *device, const core_weights *weights, const position *positions,
                   int position_count, int depth, int64_t jobs, workout_report *report,
                   error_message *error);
