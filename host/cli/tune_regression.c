/* zaffre tune regression: fits the weights to the results of games. */
#include <inttypes.h>
#include <math.h>
#include <stdlib.h>

#include "base/json.h"
#include "cli/selfplay_flags.h"
#include "cli/tune_methods.h"
#include "tune/regression.h"

static void print_note(void *context, const error_message *note) {
    (void)context;
    cli_note(note);
}

static void print_round(void *context, const regression_progress *progress) {
    const training_set *set = progress->set;
    fprintf(stderr, "%6.0f s  round %d: %" PRId64 " positions to fit, %" PRId64 " held out",
            progress_seconds(context), progress->round, set->fitted.position_count,
            set->held_out.position_count);
    if (progress->resumed) {
        fprintf(stderr, "; resuming after epoch %d", progress->epoch);
    }
    fputc('\n', stderr);
}

static void print_epoch(void *context, const regression_progress *progress) {
    fprintf(stderr, "%6.0f s  epoch %3d  error %.6f", progress_seconds(context), progress->epoch,
            progress->fitted.host);
    if (!isnan(progress->held_out.host)) {
        fprintf(stderr, "  held out %.6f (core %.6f, targets %.6f)", progress->held_out.host,
                progress->held_out.core, progress->held_out.target);
    }
    fputc('\n', stderr);
}

static void print_report_json(const regression_report *report, const char *path, double seconds) {
    json_writer json = json_begin(stdout);
    json_put_string(&json, "output", path);
    json_put_int(&json, "games", report->games);
    json_put_int(&json, "positions", report->positions);
    json_put_int(&json, "held_out_positions", report->held_out_positions);
    json_put_int(&json, "duplicates", report->duplicates);
    json_put_int(&json, "unfinished", report->unfinished);
    json_put_int(&json, "skipped", report->unreadable);
    json_put_int(&json, "weights_exercised", report->weights_exercised);
    json_put_real(&json, "error", report->fitted.host);
    json_put_real(&json, "held_out_error", report->held_out.host);
    json_put_real(&json, "start_held_out_error", report->start_held_out.host);
    json_put_real(&json, "chip_held_out_error", report->held_out.core);
    json_put_real(&json, "chip_start_held_out_error", report->start_held_out.core);
    json_put_bool(&json, "resumed", report->resumed);
    json_put_real(&json, "seconds", seconds);
    json_end(&json);
}

static void print_report(const regression_report *report, const char *path, double seconds) {
    printf("Fitted %" PRId64 " positions and held out %" PRId64 ", from %" PRId64
           " games, in %.0f s.\n",
           report->positions, report->held_out_positions, report->games, seconds);
    printf("Left out: %" PRId64 " duplicates, %" PRId64 " with no result, %" PRId64
           " unreadable.\n",
           report->duplicates, report->unfinished, report->unreadable);
    printf("%d of the host's weights matter in %d games or more.\n", report->weights_exercised,
           REGRESSION_EXERCISED_GAMES);
    if (report->held_out_positions > 0) {
        printf("Held-out error: host %.6f to %.6f, core %.6f to %.6f.\n",
               report->start_held_out.host, report->held_out.host, report->start_held_out.core,
               report->held_out.core);
    }
    printf("Wrote %s\n", path);
}

static int fit_and_report(regression_options options, const char *start_name, bool as_json) {
    error_message error;
    eval_weights *start = NULL;
    regression_report report;
    status result = load_named_weights(start_name, &start, &error);
    if (result == STATUS_OK) {
        options.start = start;
        result = regression_run(&options, &report, &error);
    }
    free(start);
    if (result != STATUS_OK) {
        return cli_fail(result, &error);
    }
    (as_json ? print_report_json : print_report)(&report, options.output_path,
                                                 progress_seconds(options.context));
    return EXIT_DONE;
}

int tune_regression_run(int argc, char **argv) {
    progress_bar bar = progress_start("games");
    regression_options options = {
        .fit = {.epochs = 20,
                .seed = 1,
                .rate = 2,
                .regularisation = 0.3,
                .result_decay = 0.95,
                .selfplay_weight = 2,
                .scale_cp = 160},
        .held_out_share = 0.05,
        .thinning = 1,
        .selfplay = default_selfplay(&bar),
        .on_note = print_note,
        .on_round = print_round,
        .on_epoch = print_epoch,
        .context = &bar,
    };
    fit_options *fit = &options.fit;
    const char *start = "plain";
    bool as_json = false;
    const flag flags[] = {
        {"-o", "OUT", "the weights file to write", .text = &options.output_path, .is_output = true},
        {"--start", "WEIGHTS", "plain (default), built-in, or a weights file", .text = &start},
        {"--epochs", "N", "passes over the positions, for each round (default 20)",
         .integer = &fit->epochs, .min = 0, .max = 100000},
        {"--rate", "CP", "the size of the first steps (default 2)", .real = &fit->rate, .max = 100},
        {"--regularisation", "X", "the pull towards the start (default 0.3)",
         .real = &fit->regularisation, .max = 1000000},
        {"--result-decay", "X", "per ply; 1 fits the results alone (default 0.95)",
         .real = &fit->result_decay, .max = 1},
        {"--selfplay-weight", "X",
         "how many other positions one from self-play is worth (default 2)",
         .real = &fit->selfplay_weight, .max = 1000},
        {"--scale", "CP", "the lead that is expected to score 73% (default 160)",
         .real = &fit->scale_cp, .min = 10, .max = 2000},
        {"--held-out", "SHARE", "the share of games kept for checking (default 0.05)",
         .real = &options.held_out_share, .max = 1},
        {"--thin", "N", "keep one quiet position in N, to save memory (default 1)",
         .integer = &options.thinning, .min = 1, .max = 1000},
        {"--seed", "S", "for shuffling and self-play (default 1)", .integer = &fit->seed,
         .max = SEED_MAX},
        {"--rounds", "N", "rounds of self-play and refitting (default 0)",
         .integer = &options.rounds, .max = 999},
        {"--json", NULL, "print one JSON object", .on = &as_json},
        {0},
    };
    flag selfplay_flags[SELFPLAY_FLAG_COUNT];
    make_selfplay_flags(&options.selfplay, selfplay_flags);
    flag_list files = {0};
    const flag_syntax syntax = {
        .usage = "tune regression [FILE.pgn|FILE.epd]... -o OUT [options]",
        .description = "Fits the host's and the search core's weights to the results of games.\n"
                       "If it is interrupted, the same command goes on from OUT.checkpoint.",
        .flags = flags,
        .more_flags = selfplay_flags,
        .operands = &files,
    };
    int exit_status = EXIT_DONE;
    if (!flags_parse(&syntax, argc, argv, &exit_status)) {
        return exit_status;
    }
    if (!options.output_path) {
        return cli_bad_input("name the weights file to write, with -o OUT");
    }
    if (files.count == 0 && options.rounds == 0) {
        return cli_bad_input("give PGN or EPD files to fit, or --rounds N for self-play");
    }
    options.paths = files.items;
    options.path_count = files.count;
    return fit_and_report(options, start, as_json);
}
