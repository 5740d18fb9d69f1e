/* zaffre tune label: has a teacher score positions, for a network to learn from. */
#include <inttypes.h>

#include "base/json.h"
#include "base/threads.h"
#include "cli/selfplay_flags.h"
#include "cli/tune_methods.h"
#include "cluster/cluster.h"
#include "tune/label/labelling.h"

static void show_progress(void *bar, int64_t done, int64_t wanted) {
    if (bar)
        progress_show(bar, done, wanted, NULL);
}

/* Ranks that mpirun started only learn their numbers from it, and rank 0 speaks for all. */
static void share_out(labelling_options *options, int ranks) {
    options->ranks = options->local_ranks = ranks;
    cluster *launched = cluster_was_launched() ? cluster_join(clock_real()) : NULL;
    if (!launched)
        return;
    options->ranks = cluster_transport(launched)->size;
    options->first_rank = cluster_transport(launched)->rank;
    options->local_ranks = 1;
    cluster_leave(launched);
    if (options->first_rank != 0)
        options->context = NULL;
}

static void print_result(const labelling_options *options, const labelling_result *result,
                         bool as_json) {
    if (!as_json) {
        printf("%s holds %" PRId64 " positions, scored by %s.\n", options->folder,
               result->positions, result->teacher);
        return;
    }
    json_writer json = json_begin(stdout);
    json_put_string(&json, "output", options->folder);
    json_put_int(&json, "positions", result->positions);
    json_put_string(&json, "teacher", result->teacher);
    json_put_real(&json, "seconds", progress_seconds(options->context));
    json_end(&json);
}

int tune_label_run(int argc, char **argv) {
    progress_bar bar = progress_start("positions");
    labelling_options options = {.positions = 100000000,
                                 .game_nodes = 200,
                                 .seed = 1,
                                 .teacher = {.depth = 1, .lines = 10},
                                 .on_progress = show_progress,
                                 .context = &bar};
    flag_list settings = {0};
    int64_t ranks = 1;
    bool as_json = false;
    const flag flags[] = {
        {"-o", "FOLDER", "the folder of labels to fill or go on with", .text = &options.folder},
        {"--positions", "N", "how many it should hold (default 100000000)",
         .integer = &options.positions, .min = 1, .max = INT64_MAX / 2},
        {"--teacher", "COMMAND", "a UCI engine (default: Zaffre itself)",
         .text = &options.teacher.command},
        {"--teacher-option", "NAME=VALUE", "one of its UCI options; may be repeated",
         .list = &settings},
        {"--depth", "N", "of its searches (default 1)", .integer = &options.teacher.depth, .min = 1,
         .max = 40},
        {"--lines", "N", "moves that it scores in each search (default 10)",
         .integer = &options.teacher.lines, .min = 1, .max = FAMILY_MAX},
        {"--nodes", "N", "for each move of the games that give the positions (default 200)",
         .integer = &options.game_nodes, .min = 1, .max = INT32_MAX},
        {"--ranks", "N", "how many work at once (default 1, or as many as mpirun started)",
         .integer = &ranks, .min = 1, .max = THREADS_MAX},
        {"--seed", "S", "for the games; give each machine its own (default 1)",
         .integer = &options.seed, .max = SEED_MAX},
        {"--json", NULL, "print one JSON object", .on = &as_json},
        {0},
    };
    const flag_syntax syntax = {
        .usage = "tune label -o FOLDER [options]",
        .description = "Draws positions from the engine's own games and search trees, and has a\n"
                       "teacher score them, for `tune network`. If it is interrupted, the same\n"
                       "command adds what is missing.",
        .flags = flags,
    };
    int exit_status = EXIT_DONE;
    if (!flags_parse(&syntax, argc, argv, &exit_status))
        return exit_status;
    if (!options.folder || !options.folder[0])
        return cli_bad_input("name the folder of labels to fill, with -o FOLDER");
    options.teacher.settings = settings.items;
    options.teacher.setting_count = settings.count;
    share_out(&options, (int)ranks);
    labelling_result labelled;
    error_message error;
    status result = labelling_run(&options, &labelled, &error);
    progress_clear(&bar);
    if (result != STATUS_OK)
        return cli_fail(result, &error);
    if (options.first_rank == 0)
        print_result(&options, &labelled, as_json);
    return EXIT_DONE;
}
