/* zaffre tune core: fits the search core's evaluation to the host's. */
#include <inttypes.h>
#include <math.h>

#include "base/json.h"
#include "cli/flags.h"
#include "cli/progress.h"
#include "cli/tune_methods.h"
#include "tune/core_tuning.h"

static void print_epoch(void *bar, int epoch, double error_cp) {
    fprintf(stderr, "%6.0f s  epoch %3d  error %.1f cp\n", progress_seconds(bar), epoch, error_cp);
}

static void print_report(const core_tuning_report *report, const char *path, double seconds) {
    printf("Fitted %" PRId64 " positions from %" PRId64 " games in %.0f s; skipped %" PRId64
           " unreadable games.\n",
           report->positions, report->games, seconds, report->skipped);
    if (!isnan(report->error_cp))
        printf("Held-out difference from the host: %.1f cp before, %.1f cp now.\n",
               report->start_error_cp, report->error_cp);
    printf("Wrote %s\n", path);
}

static void print_json(const core_tuning_report *report, const char *path, double seconds) {
    json_writer json = json_begin(stdout);
    json_put_string(&json, "output", path);
    json_put_int(&json, "games", report->games);
    json_put_int(&json, "skipped", report->skipped);
    json_put_int(&json, "positions", report->positions);
    json_put_int(&json, "held_out_positions", report->held_out_positions);
    json_put_real(&json, "start_held_out_error_cp", report->start_error_cp);
    json_put_real(&json, "held_out_error_cp", report->error_cp);
    json_put_real(&json, "seconds", seconds);
    json_end(&json);
}

int tune_core_run(int argc, char **argv) {
    progress_bar bar = progress_start("epochs");
    core_tuning_options run = {
        .samples_per_move = 1,
        .fit = {.epochs = 20, .seed = 1, .on_epoch = print_epoch, .context = &bar},
        .on_note = cli_note,
    };
    flag_list files = {0};
    bool as_json = false;
    const flag flags[] = {
        {"-o", "OUT", "the weights file to write", .text = &run.output_path, .is_output = true},
        {"--weights", "FILE", "fit to this hand-written evaluation, not to the network",
         .text = &run.start_path},
        {"--network", "FILE", "fit to this network (default: the compiled-in one)",
         .text = &run.network_path},
        {"--samples", "N", "positions for each move of the games (default 1)",
         .integer = &run.samples_per_move, .min = 1, .max = 1000},
        {"--epochs", "N", "passes over the positions (default 20)", .integer = &run.fit.epochs,
         .min = 1, .max = 100000},
        {"--seed", "S", "for the positions and the network's start (default 1)",
         .integer = &run.fit.seed, .max = INT64_MAX},
        {"--no-network", NULL, "leave the network at zero", .on = &run.fit.no_network},
        {"--no-attack-terms", NULL, "leave mobility, threats and king danger at zero",
         .on = &run.fit.no_attack_terms},
        {"--json", NULL, "print one JSON object", .on = &as_json},
        {0},
    };
    const flag_syntax syntax = {
        .usage = "tune core FILE.pgn... -o OUT [options]",
        .description = "Fits the search core's tables and network to the host's evaluation, on\n"
                       "positions a few random moves away from these games.",
        .flags = flags,
        .operands = &files,
    };
    int exit_status = EXIT_DONE;
    if (!flags_parse(&syntax, argc, argv, &exit_status))
        return exit_status;
    if (!run.output_path)
        return cli_bad_input("name the weights file to write, with -o OUT");
    if (files.count == 0)
        return cli_bad_input("give PGN files of games to take positions from");

    run.paths = files.items;
    run.path_count = files.count;
    error_message error;
    core_tuning_report report;
    status result = core_tuning_run(&run, &report, &error);
    if (result != STATUS_OK)
        return cli_fail(result, &error);
    (as_json ? print_json : print_report)(&report, run.output_path, progress_seconds(&bar));
    return EXIT_DONE;
}
