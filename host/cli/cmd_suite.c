/* zaffre suite: solves test positions. */
#include "analysis/problem.h"
#include "base/clock.h"
#include "chess/notation.h"
#include "cli/command.h"
#include "cli/engine_flags.h"
#include "cli/epd_files.h"
#include "cli/search_output.h"

enum { DEFAULT_MOVETIME_MS = 1000 };

typedef struct {
    engine *player;
    search_limits limits;
    bool is_quiet;
    int solved, total;
    search_counters counters;
    int64_t elapsed_ns;
} suite_run;

static void print_outcome(const epd_record *record, const char *place, const search_result *result,
                          bool solved) {
    static const char *const demands[] = {"bm", "am", "dm"};
    const char *id = epd_find(record, "id");
    char san[MOVE_TEXT_BYTES];
    char score[SCORE_TEXT_BYTES];
    printf("%-6s %-7s %8s  depth %-3d %s", solved ? "solved" : "missed",
           notation_san(&record->pos, search_best_move(result), san),
           output_score(result->best.score, score), result->best.depth, id ? id : place);
    for (size_t i = 0; !solved && i < sizeof demands / sizeof *demands; i++)
        if (epd_find(record, demands[i]))
            printf("; %s %s", demands[i], epd_find(record, demands[i]));
    putchar('\n');
}

static status solve(void *context, const epd_record *record, const char *place,
                    error_message *error) {
    suite_run *run = context;
    problem asked;
    search_result result;
    status outcome = problem_read(record, &asked, error);
    if (outcome == STATUS_OK)
        outcome = engine_search_afresh(run->player, &record->pos, &run->limits, &result, error);
    if (outcome != STATUS_OK)
        return outcome;
    bool solved = problem_is_solved(&asked, &result);
    run->total++;
    run->solved += solved;
    run->elapsed_ns += result.best.elapsed_ns;
    search_counters_add(&run->counters, &result.best.counters);
    if (!run->is_quiet)
        print_outcome(record, place, &result, solved);
    return STATUS_OK;
}

static void print_totals(const suite_run *run, bool as_json) {
    double seconds = (double)run->elapsed_ns / NS_PER_SECOND;
    if (!as_json) {
        printf("\nSolved %d of %d in %.1f s.\n", run->solved, run->total, seconds);
        return;
    }
    json_writer json = json_begin(stdout);
    json_put_int(&json, "solved", run->solved);
    json_put_int(&json, "total", run->total);
    output_counters_json(&json, &run->counters, seconds);
    json_end(&json);
}

static int run_command(int argc, char **argv) {
    flag_list files = {0};
    limit_flags given = {0};
    bool as_json = false;
    engine_flags shared;
    const flag flags[] = {
        LIMIT_FLAGS(given),
        {"--json", NULL, "print only the totals, as one JSON object", .on = &as_json},
        {0},
    };
    flag_syntax syntax = {
        "suite FILE.epd... [options]",
        "Searches each position, for a second if no limit is given. It is solved if the move is "
        "one of bm and none of am, and if dm is given, the score is a mate that short.",
        flags, engine_flags_start(&shared), &files};
    int exit_status;
    if (!flags_parse(&syntax, argc, argv, &exit_status))
        return exit_status;
    if (files.count == 0)
        return cli_bad_input("suite needs an EPD file");
    suite_run run = {.player = engine_flags_open(&shared, &exit_status),
                     .limits =
                         limit_flags_read(given, (limit_flags){.movetime_ms = DEFAULT_MOVETIME_MS}),
                     .is_quiet = as_json};
    if (!run.player)
        return exit_status;
    exit_status = epd_files_visit(&files, solve, &run);
    if (run.total > 0)
        print_totals(&run, as_json);
    engine_close(run.player);
    return exit_status;
}

const cli_command cmd_suite = {"suite", "solve test positions", run_command};
