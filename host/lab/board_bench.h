/* What a board and its link do with jobs of each depth, and in play. */
#pragma once
#include "engine/options.h"
#include "eval/eval.h"
#include "lab/workout.h"

enum { BOARD_BENCH_VALUES_MAX = ACCEL_DEPTH_MAX + 1 };

typedef struct {
    int count;
    int values[BOARD_BENCH_VALUES_MAX];
} board_bench_axis;

typedef struct {
    engine_options options; /* ACCEL_USB for real boards, or else a virtual one's link */
    board_bench_axis depths, busy;
    /* Of virtual boards. Each that has no values is as `options` says. */
    board_bench_axis links, cores, clocks_mhz;
    int64_t jobs;    /* to measure at each depth */
    int64_t play_ms; /* for each move of play */
} board_bench_plan;

typedef struct {
    accel_meter meter;
    int cores, slots;
    bool is_virtual;
    int row_count;
    /* Every depth for the first number of busy slots, and then for the next. */
    workout_report rows[BOARD_BENCH_VALUES_MAX * BOARD_BENCH_VALUES_MAX];
    double play_core_use, play_positions_per_second;
} board_bench_report;

/* One for each link, number of cores and clock. */
int board_bench_count_boards(const board_bench_plan *plan);

/* Measures one of those boards. Blocks. */
status board_bench_run(const board_bench_plan *plan, int board, const eval_weights *weights,
                       board_bench_report *found, error_message *error);

/* Says whether its figures were measured or simulated. */
const char *board_bench_kind(const board_bench_report *found);
