/* How the search scales on a simulated cluster, against one rank. */
#pragma once
#include "lab/scale_runs.h"

enum { SCALE_ROWS_MAX = 32 };

typedef struct {
    scale_plan runs;
    int64_t ranks_per_host;
    int row_count;
    double hosts[SCALE_ROWS_MAX];
} scale_experiment;

/* By row. Ratios to one rank are geometric means over the positions. */
typedef struct {
    double seconds[SCALE_ROWS_MAX], speedup[SCALE_ROWS_MAX], efficiency[SCALE_ROWS_MAX],
        overhead[SCALE_ROWS_MAX];
    double scouted[SCALE_ROWS_MAX], cancelled[SCALE_ROWS_MAX], idle[SCALE_ROWS_MAX],
        messages[SCALE_ROWS_MAX];
} scale_curve;

typedef void scale_listener(const scale_curve *curve, int row, int hosts);

/* Blocks, perhaps for hours, and tells of each row as it is done. */
status scale_measure(const scale_experiment *plan, bool has_cores, scale_listener *tell,
                     scale_curve *out, error_message *error);
