/* The whole of fitting the core's evaluation: from files of games to a weights file. */
#pragma once
#include "tune/core_fit.h"

typedef struct {
    const char *const *paths; /* of PGN files */
    int path_count;
    int64_t samples_per_move;
    const char *start_path;   /* the host's weights; NULL for the compiled-in ones */
    const char *network_path; /* with neither, the compiled-in network scores the positions */
    const char *output_path;
    core_fit_options fit;
    void (*on_note)(const error_message *note);
} core_tuning_options;

typedef struct {
    int64_t games, skipped, positions, held_out_positions;
    double start_error_cp, error_cp; /* on the held-out positions; NaN if there are none */
} core_tuning_report;

status core_tuning_run(const core_tuning_options *options, core_tuning_report *report,
                       error_message *error);
