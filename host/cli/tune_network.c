/* zaffre tune network: trains a network on labelled positions. */
#include <inttypes.h>

#include "base/json.h"
#include "cli/plot.h"
#include "cli/selfplay_flags.h"
#include "cli/tune_methods.h"
#include "eval/network/file.h"
#include "tune/network/training.h"

/* With more, the threads' gradients could pass 2 GiB. */
enum { TRAINING_THREADS_MAX = 64 };

static void show_progress(void *bar, const training_history *history) {
    char detail[sizeof "held-out error 100.000%"] = "";
    if (history->point_count)
        snprintf(detail, sizeof detail, "held-out error %.3f%%",
                 history->held_out_errors[history->point_count - 1]);
    progress_show(bar, history->positions_done, history->positions_wanted,
                  detail[0] ? detail : NULL);
}

static status draw(const char *path, const training_history *history, error_message *error) {
    plot_panel panel = {
        "Error in the share of the points, percent",
        "epochs",
        history->point_count,
        history->epochs,
        {{"held out", history->held_out_errors, false},
         {"training", history->training_errors, true}},
    };
    return plot_save(path, "Training a network", &panel, 1, error);
}

static void print_result(const training_options *options, const training_result *trained,
                         bool as_json) {
    const training_history *history = &trained->history;
    double seconds = progress_seconds(options->context);
    double speed = (double)(history->positions_done - trained->resumed_positions) / seconds;
    int last = history->point_count - 1;
    if (!as_json) {
        printf("%s learned from %" PRId64 " positions, scored by %s.\n"
               "Error: %.3f%% held out, %.3f%% in training. %.0f positions a second.\n",
               options->output, trained->labels, trained->teacher, history->held_out_errors[last],
               history->training_errors[last], speed);
        return;
    }
    json_writer json = json_begin(stdout);
    json_put_string(&json, "output", options->output);
    json_put_count(&json, "bytes", network_file_bytes(options->shape));
    json_put_string(&json, "teacher", trained->teacher);
    json_put_int(&json, "positions", trained->labels);
    json_put_real(&json, "held_out_error", history->held_out_errors[last]);
    json_put_real(&json, "training_error", history->training_errors[last]);
    json_put_bool(&json, "resumed", trained->resumed_positions > 0);
    json_put_real(&json, "positions_per_second", speed);
    json_put_real(&json, "seconds", seconds);
    json_end(&json);
}

static int train(const training_options *options, const char *plot_path, bool as_json) {
    if (options->input_count == 0)
        return cli_bad_input("name a folder or file of labels; `tune label` makes them");
    if (!options->output || !options->output[0])
        return cli_bad_input("name the network to write, with -o OUT.network");
    if (!network_shape_is_valid(options->shape))
        return cli_bad_input("--width is a multiple of %d, --weight-bits is 8 or 16, and --zones "
                             "is 1, 2, 4 or 8",
                             NETWORK_WIDTH_STEP);
    training_result trained;
    error_message error;
    status result = training_run(options, &trained, &error);
    progress_clear(options->context);
    if (result == STATUS_OK && plot_path)
        result = draw(plot_path, &trained.history, &error);
    if (result != STATUS_OK)
        return cli_fail(result, &error);
    print_result(options, &trained, as_json);
    return EXIT_DONE;
}

int tune_network_run(int argc, char **argv) {
    const char *output = NULL, *plot_path = NULL;
    int64_t width = 384, bits = 16, zones = 4, epochs = 12, batch = 32768, threads = 1, seed = 1;
    int64_t checkpoint_seconds = 60;
    double rate = 0.002;
    bool as_json = false;
    flag_list inputs = {0};
    const flag flags[] = {
        {"-o", "OUT.network", "the network to write", .text = &output, .is_output = true},
        {"--width", "N", "neurons for each side, a multiple of 32 (default 384)", .integer = &width,
         .min = NETWORK_WIDTH_STEP, .max = NETWORK_WIDTH_MAX},
        {"--weight-bits", "N", "of the first layer: 8 or 16 (default 16)", .integer = &bits,
         .min = 8, .max = 16},
        {"--zones", "N", "sets of weights, by where the king stands: 1, 2, 4 or 8 (default 4)",
         .integer = &zones, .min = 1, .max = NETWORK_ZONES_MAX},
        {"--epochs", "N", "passes over the labels (default 12)", .integer = &epochs, .min = 1,
         .max = 10000},
        {"--batch", "N", "positions for each step (default 32768)", .integer = &batch, .min = 1,
         .max = 1 << 24},
        {"--rate", "R", "of learning, at the start (default 0.002)", .real = &rate, .max = 1},
        {"--threads", "N", "to train with (default 1)", .integer = &threads, .min = 1,
         .max = TRAINING_THREADS_MAX},
        {"--seed", "S", "for the first weights and the order (default 1)", .integer = &seed,
         .max = SEED_MAX},
        {"--checkpoint-seconds", "N", "between checkpoints (default 60)",
         .integer = &checkpoint_seconds, .max = INT32_MAX},
        {"--plot", "FILE.svg", "draw the errors", .text = &plot_path, .is_output = true},
        {"--json", NULL, "print one JSON object", .on = &as_json},
        {0},
    };
    const flag_syntax syntax = {
        .usage = "tune network LABELS... -o OUT.network [options]",
        .description = "Trains a network for EvalFile, on folders or files from `tune label`.\n"
                       "If it is interrupted, the same command goes on from its checkpoint.",
        .flags = flags,
        .operands = &inputs,
    };
    int exit_status = EXIT_DONE;
    if (!flags_parse(&syntax, argc, argv, &exit_status))
        return exit_status;
    progress_bar bar = progress_start("positions");
    training_options options = {.inputs = inputs.items,
                                .input_count = inputs.count,
                                .output = output,
                                .shape = {(int)width, (int)bits, (int)zones},
                                .epochs = (int)epochs,
                                .batch = (int)batch,
                                .threads = (int)threads,
                                .rate = rate,
                                .seed = (uint64_t)seed,
                                .checkpoint_seconds = (int)checkpoint_seconds,
                                .on_progress = show_progress,
                                .context = &bar};
    return train(&options, plot_path, as_json);
}
