#include <inttypes.h>

#include "base/clock.h"
#include "chess/notation.h"
#include "cli/bench_board.h"
#include "cli/command.h"
#include "cli/engine_flags.h"
#include "cli/search_output.h"
#include "lab/bench_positions.h"

/* Simulated cores are far slower than the host, so they get less depth. */
enum { HOST_DEPTH = 14, CORE_DEPTH = 9 };

typedef struct {
    int ranks;
    search_counters total;
    search_counters by_rank[RANKS_MAX];
    int64_t elapsed_ns;
} bench_totals;

static status search_all(engine *player, const search_limits *limits, bool is_quiet,
                         bench_totals *totals, error_message *error) {
    for (int i = 0; i < bench_position_count; i++) {
        position pos = bench_position(i);
        search_result result;
        status outcome = engine_search_afresh(player, &pos, limits, &result, error);
        if (outcome != STATUS_OK)
            return outcome;
        cli_note(&result.news);
        totals->ranks = result.ranks;
        totals->elapsed_ns += result.best.elapsed_ns;
        search_counters_add(&totals->total, &result.best.counters);
        for (int rank = 0; rank < result.ranks; rank++)
            search_counters_add(&totals->by_rank[rank], &result.by_rank[rank]);
        char san[MOVE_TEXT_BYTES];
        if (!is_quiet)
            printf("%2d %-7s %10" PRIu64 "  %s\n", i + 1,
                   notation_san(&pos, search_best_move(&result), san),
                   search_nodes(&result.best.counters), bench_fens[i]);
    }
    return STATUS_OK;
}

static void print_totals(const bench_totals *totals, const search_limits *limits, bool as_json) {
    double seconds = (double)totals->elapsed_ns / NS_PER_SECOND;
    uint64_t nodes = search_nodes(&totals->total);
    if (!as_json) {
        output_division(totals->by_rank, totals->ranks);
        /* The last line is in the form that OpenBench reads. */
        printf("\n%.2f s\n%" PRIu64 " nodes %.0f nps\n", seconds, nodes, (double)nodes / seconds);
        return;
    }
    json_writer json = json_begin(stdout);
    output_counters_json(&json, &totals->total, seconds);
    json_put_int(&json, "ranks", totals->ranks);
    json_put_int(&json, "depth", limits->depth);
    json_open_array(&json, "positions");
    for (int i = 0; i < bench_position_count; i++)
        json_put_string(&json, NULL, bench_fens[i]);
    json_close_array(&json);
    json_end(&json);
}

static int run(int argc, char **argv) {
    limit_flags given = {0};
    bool as_json = false;
    bool is_for_hardware = false;
    board_bench_flags board = BOARD_BENCH_DEFAULTS;
    engine_flags shared;
    const flag flags[] = {
        LIMIT_FLAGS(given),
        {"--json", NULL, "print only the totals, as one JSON object", .on = &as_json},
        {"--hardware", NULL, "measure a board and its link instead; the next ten are for that",
         .on = &is_for_hardware},
        BOARD_BENCH_FLAGS(board),
        {0},
    };
    flag_syntax syntax = {"bench [options]",
                          "Searches fixed positions, by default to depth 14, or 9 with cores, and "
                          "reports the speed. On one rank the node count is the same on every "
                          "run, so it is a fingerprint of the search.",
                          flags, engine_flags_start(&shared), NULL};
    int exit_status;
    if (!flags_parse(&syntax, argc, argv, &exit_status))
        return exit_status;
    board.as_json = as_json;
    if (is_for_hardware)
        return bench_board(&board, &shared);
    engine *player = engine_flags_open(&shared, &exit_status);
    if (!player)
        return exit_status;
    bool has_cores = engine_current_options(player)->accelerator != ACCEL_NONE;
    search_limits limits =
        limit_flags_read(given, (limit_flags){.depth = has_cores ? CORE_DEPTH : HOST_DEPTH});
    bench_totals totals = {0};
    error_message error;
    status result = search_all(player, &limits, as_json, &totals, &error);
    if (result == STATUS_OK)
        print_totals(&totals, &limits, as_json);
    engine_close(player);
    return result == STATUS_OK ? EXIT_DONE : cli_fail(result, &error);
}

const cli_command cmd_bench = {"bench", "measure the speed on fixed positions", run};
