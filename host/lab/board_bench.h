/* What a board and its link do with jobs of each depth, and in play. */
#pragma once
#include "engine/options.h"
#include "eval/eval.h"
#include "lab/workout.h"

enum { BOARD_BENCH_ROWS_MAX = ACCEL_DEPTH_MAX + 1 };

typedef struct {
    engine_options options; /* ACCEL_USB for real boards, or else the link of a virtual one */
    int depth_count;
    int depths[BOARD_BENCH_ROWS_MAX];
    int64_t jobs;    /* to measure at each depth */
    int64_t play_ms; /* for each move of play */
} board_bench_plan;

typedef struct {
    accel_meter meter;
    int slots;
    bool is_virtual;
    int row_count;
    workout_report rows[BOARD_BENCH_ROWS_MAX];
    double play_core_use, play_positions_per_second;
} board_bench_report;

/* Blocks. */
status board_bench_run(const board_bench_plan *plan, const eval_weights *weights,
                       board_bench_report *found, error_message *error);

/* Says whether its figures were measured or simulated. */
const char *board_bench_kind(const board_bench_report *found);
