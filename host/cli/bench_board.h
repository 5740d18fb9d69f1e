/* `zaffre bench --hardware`: what a board and its link do with jobs of each depth, and in play. */
#pragma once
#include "cli/engine_flags.h"

typedef struct {
    const char *link;   /* of a virtual board, which stands in unless --accel is usb */
    const char *depths; /* with commas between */
    const char *plot_path;
    int64_t jobs, play_ms;
    bool as_json;
} board_bench_flags;

/* Returns the exit status. */
int bench_board(const board_bench_flags *given, const engine_flags *shared);
