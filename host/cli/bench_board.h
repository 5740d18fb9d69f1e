/* `zaffre bench --hardware`: what a board and its link do with jobs of each depth, and in play. */
#pragma once
#include "cli/engine_flags.h"

typedef struct {
    const char *depths, *busy; /* lists, with commas between */
    const char *links, *cores,
        *clocks; /* of a virtual board, which stands in unless --accel is usb */
    const char *plot_path, *csv_path, *old_path;
    int64_t jobs, play_ms;
    bool as_json;
} board_bench_flags;

// clang-format off
#define BOARD_BENCH_DEFAULTS {"2,4,6,8,10", .jobs = 2000, .play_ms = 200}
#define BOARD_BENCH_FLAGS(given)                                                                   \
    {"--depths", "LIST", "of the jobs (default 2,4,6,8,10)", .text = &(given).depths},             \
    {"--busy", "LIST", "the most jobs in flight, and so busy slots (default: no limit)",             \
     .text = &(given).busy},                                                                       \
    {"--link", "LIST", "without --accel usb, of a virtual board: uart, fifo (default) or both",    \
     .text = &(given).links},                                                                      \
    {"--core-counts", "LIST", "of a virtual board (default: --cores)", .text = &(given).cores},    \
    {"--clocks", "LIST", "of a virtual board, in MHz (default: the bitstream's)",                  \
     .text = &(given).clocks},                                                                     \
    {"--jobs", "N", "to measure for each row (default 2000)", .integer = &(given).jobs, .min = 1,  \
     .max = INT32_MAX},                                                                            \
    {"--play-ms", "MS", "for each of four moves of play (default 200)",                            \
     .integer = &(given).play_ms, .min = 1, .max = INT32_MAX},                                     \
    {"--plot", "FILE.svg", "draw the first board's table", .text = &(given).plot_path,             \
     .is_output = true},                                                                           \
    {"--csv", "FILE", "write every row", .text = &(given).csv_path, .is_output = true},            \
    {"--compare", "OLD.json", "show what has moved since an earlier --json",                       \
     .text = &(given).old_path}
// clang-format on

/* Returns the exit status. */
int bench_board(const board_bench_flags *given, const engine_flags *shared);
