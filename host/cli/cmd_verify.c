/* zaffre verify: the RTL against the model. */
#include <inttypes.h>
#include <stdio.h>

#include "base/clock.h"
#include "base/json.h"
#include "chess/fen.h"
#include "chess/notation.h"
#include "cli/command.h"
#include "cli/engine_flags.h"
#include "lab/verify.h"

static void print_result(const char *name, const accel_result *result) {
    static const char *const outcomes[] = {"done", "out of budget", "cancelled", "failed"};
    char move[MOVE_TEXT_BYTES];
    printf("  %-6s %s, score %d, move %s, %" PRIu64 " nodes, %" PRIu64 " leaves, %" PRIu64
           " cycles\n",
           name, outcomes[result->outcome], result->score, notation_uci(result->move, move),
           result->nodes, result->leaves, result->cycles);
}

static void print_mismatch(const verify_mismatch *mismatch, const char *command) {
    const accel_job *job = &mismatch->job;
    char fen[FEN_MAX_BYTES];
    fen_format(&job->pos, fen);
    printf("First mismatch: %s\n", fen);
    printf("  %-6s depth %d, beta %d, bias %d, features %u, first move 0x%04x, budget %" PRIu32
           ", ply limit %d, history %d\n",
           job->mode == ACCEL_JOB_PERFT ? "perft" : "search", job->depth, job->beta, job->bias,
           job->features, job->first_move, job->node_budget, job->ply_limit, job->history_length);
    print_result("model", &mismatch->model);
    print_result("RTL", &mismatch->rtl);
    printf("Reproduce it with: %s\n", command);
}

static void print_json(const verify_report *report, int64_t seed, double seconds,
                       const char *command) {
    json_writer json = json_begin(stdout);
    json_put_int(&json, "jobs", report->jobs);
    json_put_int(&json, "mismatches", report->mismatches);
    json_put_int(&json, "cancelled", report->cancelled);
    json_put_int(&json, "seed", seed);
    json_put_count(&json, "chip_nodes", report->nodes);
    json_put_count(&json, "chip_cycles", report->rtl_cycles);
    json_put_count(&json, "model_cycles", report->model_cycles);
    json_put_real(&json, "seconds", seconds);
    json_put_string(&json, "reproduce", report->mismatches ? command : NULL);
    json_end(&json);
}

static int run(int argc, char **argv) {
    verify_config config = {.jobs = 1000, .seed = 1};
    bool json = false;
    const char *kind_name = "sim";
    const char *serials = NULL;
    const flag flags[] = {
        {"--accel", "KIND", "what to check: sim (default) or usb", .text = &kind_name},
        SERIAL_FLAG(serials),
        {"--jobs", "N", "how many jobs to compare (default 1000)", .integer = &config.jobs,
         .min = 1, .max = INT64_MAX},
        {"--seed", "S", "picks the jobs (default 1)", .integer = &config.seed, .max = INT64_MAX},
        {"--trace", "FILE.fst", "write a waveform of the first 500 jobs",
         .text = &config.trace_path},
        {"--json", NULL, "end with one line of JSON", .on = &json},
        {0},
    };
    const flag_syntax syntax = {
        .usage = "verify [options]",
        .description =
            "Gives the same random jobs to the simulated search core, or to a board, and to the C "
            "model, and compares their scores, moves, nodes and cycles.",
        .flags = flags,
    };
    int exit_status;
    if (!flags_parse(&syntax, argc, argv, &exit_status))
        return exit_status;

    int64_t start_ns = clock_now_ns(clock_real());
    verify_report report;
    error_message error;
    accel_kind kind;
    if (accel_kind_parse(kind_name, &kind, &error) != STATUS_OK || kind < ACCEL_SIM)
        return cli_bad_input("verify checks sim or usb against the model, not '%s'", kind_name);
    config.on_boards = kind == ACCEL_USB;
    status result = cli_read_serials(serials, &config.usb, &error);
    if (result == STATUS_OK)
        result = verify_run(&config, &report, &error);
    if (result != STATUS_OK)
        return cli_fail(result, &error);
    cli_note(&report.news);
    double seconds = clock_seconds_since(clock_real(), start_ns);

    char command[100];
    snprintf(command, sizeof command, "zaffre verify%s --seed %" PRId64 " --jobs %" PRId64,
             config.on_boards ? " --accel usb" : "", report.first.seed, report.first.jobs);
    if (report.mismatches)
        print_mismatch(&report.first, command);
    printf("%" PRId64 " jobs, %" PRId64 " mismatches; %" PRIu64 " nodes in %" PRIu64
           " cycles, %.1f s\n",
           report.jobs, report.mismatches, report.nodes, report.rtl_cycles, seconds);
    if (json)
        print_json(&report, config.seed, seconds, command);
    return report.mismatches ? EXIT_CHECK_FAILED : EXIT_DONE;
}

const cli_command cmd_verify = {"verify", "check the search core's RTL against its model", run};
