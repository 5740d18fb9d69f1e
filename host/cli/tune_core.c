/* zaffre tune core: fits the search core's evaluation to the host's. */
#include <inttypes.h>
#include <math.h>
#include <stdlib.h>

#include "base/clock.h"
#include "base/json.h"
#include "cli/flags.h"
#include "cli/tune_methods.h"
#include "eval/weights.h"
#include "tune/core_fit.h"

typedef struct {
    flag_list files;
    const char *start_path, *output_path;
    core_fit_options fit;
    int64_t start_ns;
    core_sampler sampler;
    double start_error_cp, error_cp;
} core_tuning;

static void print_epoch(void *context, int epoch, double error_cp) {
    const core_tuning *run = context;
    fprintf(stderr, "%6.0f s  epoch %3d  error %.1f cp\n",
            clock_seconds_since(clock_real(), run->start_ns), epoch, error_cp);
}

static status fit(core_tuning *run, eval_weights *weights, error_message *error) {
    core_sampler *sampler = &run->sampler;
    sampler->random.state = (uint64_t)run->fit.seed;
    sampler->host = eval_create(weights);
    status result = sampler->host ? weights_check_output(run->output_path, error)
                                  : error_set(error, STATUS_FAILED, "out of memory");
    for (int i = 0; i < run->files.count && result == STATUS_OK; i++)
        result = core_sampler_read(sampler, run->files.items[i], error);
    if (result != STATUS_OK)
        return result;
    if (sampler->skipped)
        cli_note(&sampler->first_problem);
    if (sampler->fitted.count == 0)
        return error_set(error, STATUS_BAD_INPUT, "no position is left to fit; give more games");
    run->start_error_cp = core_fit_error(&sampler->held_out, &weights->core);
    if (!core_fit(&sampler->fitted, &run->fit, &weights->core))
        return error_set(error, STATUS_FAILED, "out of memory");
    run->error_cp = core_fit_error(&sampler->held_out, &weights->core);
    return weights_save(run->output_path, weights, error);
}

static void print_report(const core_tuning *run, bool as_json) {
    const core_sampler *sampler = &run->sampler;
    double seconds = clock_seconds_since(clock_real(), run->start_ns);
    if (!as_json) {
        printf("Fitted %" PRId64 " positions from %" PRId64 " games in %.0f s; skipped %" PRId64
               " unreadable games.\n",
               sampler->fitted.count, sampler->games, seconds, sampler->skipped);
        if (!isnan(run->error_cp))
            printf("Held-out difference from the host: %.1f cp before, %.1f cp now.\n",
                   run->start_error_cp, run->error_cp);
        printf("Wrote %s\n", run->output_path);
        return;
    }
    json_writer json = json_begin(stdout);
    json_put_string(&json, "output", run->output_path);
    json_put_int(&json, "games", sampler->games);
    json_put_int(&json, "skipped", sampler->skipped);
    json_put_int(&json, "positions", sampler->fitted.count);
    json_put_int(&json, "held_out_positions", sampler->held_out.count);
    json_put_real(&json, "start_held_out_error_cp", run->start_error_cp);
    json_put_real(&json, "held_out_error_cp", run->error_cp);
    json_put_real(&json, "seconds", seconds);
    json_end(&json);
}

int tune_core_run(int argc, char **argv) {
    core_tuning run = {.fit = {.epochs = 20, .seed = 1, .on_epoch = print_epoch, .context = &run},
                       .start_ns = clock_now_ns(clock_real())};
    bool as_json = false;
    const flag flags[] = {
        {"-o", "OUT", "the weights file to write", .text = &run.output_path},
        {"--weights", "FILE", "the host's weights (default: the compiled-in ones)",
         .text = &run.start_path},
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
        .operands = &run.files,
    };
    int exit_status = EXIT_DONE;
    if (!flags_parse(&syntax, argc, argv, &exit_status))
        return exit_status;
    if (!run.output_path || !run.output_path[0])
        return cli_bad_input("name the weights file to write, with -o OUT");
    if (run.files.count == 0)
        return cli_bad_input("give PGN files of games to take positions from");

    error_message error;
    eval_weights *weights = NULL;
    status result = eval_weights_load(run.start_path, &weights, &error);
    if (result == STATUS_OK)
        result = fit(&run, weights, &error);
    if (result == STATUS_OK)
        print_report(&run, as_json);
    free(weights);
    eval_destroy(run.sampler.host);
    free(run.sampler.fitted.items);
    free(run.sampler.held_out.items);
    return result == STATUS_OK ? EXIT_DONE : cli_fail(result, &error);
}
