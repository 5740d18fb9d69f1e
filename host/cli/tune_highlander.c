/* zaffre tune highlander: evolves chosen weights or search margins by games. */
#include <limits.h>
#include <math.h>
#include <stdlib.h>

#include "base/json.h"
#include "cli/flags.h"
#include "cli/plot.h"
#include "cli/tune_methods.h"
#include "cluster/cluster.h"
#include "cluster/launcher.h"
#include "search/search.h"
#include "tune/highlander.h"

enum { GENERATIONS_MAX = 10000, SHOWN_VALUES = 12 };

typedef struct {
    const char *plot_path;
    highlander_options options;
    genome chosen;
    int count, resumed_from;
    double generations[GENERATIONS_MAX + 1], scores[GENERATIONS_MAX + 1],
        ranges[GENERATIONS_MAX + 1];
    double first_values[PLOT_SERIES_MAX][GENERATIONS_MAX + 1];
} tuning;

static status save_plot(const tuning *run, error_message *error) {
    static const char *const names[PLOT_SERIES_MAX] = {"first", "second", "third", "fourth"};
    plot_panel panels[] = {
        {"Percent",
         "generation",
         run->count,
         run->generations,
         {{"the winner's score against its parent", run->scores, false},
          {"range of the mutations", run->ranges, true}}},
        {"The first numbers tuned", "generation", run->count, run->generations, {{0}}},
    };
    for (int i = 0; i < min_int(run->chosen.size, PLOT_SERIES_MAX); i++)
        panels[1].series[i] = (plot_series){names[i], run->first_values[i], false};
    return run->plot_path ? plot_save(run->plot_path, "Highlander", panels, 2, error) : STATUS_OK;
}

static status note_generation(void *context, const highlander_progress *progress,
                              error_message *error) {
    tuning *run = context;
    int at = min_int(progress->generation, GENERATIONS_MAX);
    run->count = at + 1;
    run->generations[at] = at;
    run->scores[at] = at ? 100 * progress->score : NAN;
    run->ranges[at] = at ? 100 * evolution_range(&run->options.plan, at - 1) : NAN;
    for (int i = 0; i < min_int(run->chosen.size, PLOT_SERIES_MAX); i++)
        run->first_values[i][at] = progress->values[i];
    if (progress->is_replayed) {
        run->resumed_from = at;
        return STATUS_OK;
    }
    fprintf(stderr, "generation %3d  range %3.0f%%  %s %3.0f%% ", at, run->ranges[at],
            progress->score > 0.5 ? "a child wins with" : "the parent stays,", run->scores[at]);
    for (int i = 0; i < min_int(run->chosen.size, SHOWN_VALUES); i++)
        fprintf(stderr, " %.0f", progress->values[i]);
    fputc('\n', stderr);
    return save_plot(run, error);
}

static void print_outcome(const tuning *run, const double *values, bool as_json) {
    printf("%s has the survivor of %d generations.\n", run->options.output_path, run->count - 1);
    for (int i = 0; i < run->chosen.size; i++)
        if (run->chosen.genes[i].pair < 0)
            printf("--set %s=%.0f\n", search_number_table[run->chosen.genes[i].number].name,
                   values[i]);
    if (!as_json)
        return;
    json_writer json = json_begin(stdout);
    json_put_string(&json, "output", run->options.output_path);
    json_put_int(&json, "generations", run->count - 1);
    json_put_int(&json, "resumed_from", run->resumed_from);
    json_open_array(&json, "values");
    for (int i = 0; i < run->chosen.size; i++)
        json_put_real(&json, NULL, values[i]);
    json_close_array(&json);
    json_end(&json);
}

static int tune(tuning *run, bool as_json) {
    char usual_journal[PATH_MAX];
    snprintf(usual_journal, sizeof usual_journal, "%s.journal", run->options.output_path);
    highlander_options options = run->options;
    options.journal_path = options.journal_path ? options.journal_path : usual_journal;
    options.chosen = &run->chosen;
    options.report = note_generation;
    options.context = run;
    error_message error;
    double survivor[GENES_MAX];
    status result = highlander_run(&options, survivor, &error);
    if (result == STATUS_OK && (result = save_plot(run, &error)) == STATUS_OK)
        print_outcome(run, survivor, as_json);
    return result == STATUS_OK || result == STATUS_END ? EXIT_DONE : cli_fail(result, &error);
}

static int parse_and_tune(tuning *run, int argc, char **argv) {
    flag_list names = {0};
    highlander_options *options = &run->options;
    int64_t generations = 100, children = 27, nodes = 1000, seed = 1, ranks = 1; // NOLINT
    double range = 0.5;
    bool as_json = false;
    const flag flags[] = {
        {"-o", "FILE", "the weights to write, after each generation", .text = &options->output_path,
         .is_output = true},
        {"--output", "FILE", "the same", .text = &options->output_path, .is_output = true},
        {"--weights", "FILE", "to start from (default: the compiled-in ones)",
         .text = &options->start_path},
        {"--journal", "FILE", "to go on from, and add to (default: the output's name and .journal)",
         .text = &options->journal_path},
        {"--generations", "N", "default 100", .integer = &generations, .min = 1,
         .max = GENERATIONS_MAX},
        {"--children", "N", "in each (default 27)", .integer = &children, .min = 1,
         .max = EVOLUTION_CHILDREN_MAX},
        {"--range", "SHARE", "of the first mutations; the last have a tenth of it (default 0.5)",
         .real = &range, .max = 2},
        {"--nodes", "N", "for a move (default 1000)", .integer = &nodes, .min = 1,
         .max = INT32_MAX},
        {"--seed", "S", "default 1", .integer = &seed, .max = INT64_MAX},
        {"--ranks", "N", "MPI ranks to share the games (default 1)", .integer = &ranks, .min = 1,
         .max = RANKS_MAX},
        {"--plot", "FILE.svg", "draw the progress, after each generation", .text = &run->plot_path,
         .is_output = true},
        {"--json", NULL, "end with one line of JSON", .on = &as_json},
        {0},
    };
    const flag_syntax syntax = {
        "tune highlander NAME... -o FILE [options]",
        "Tunes groups of the evaluation's weights, such as material, and search margins, such as "
        "FutilityMargin, by evolution: mutated children play their parent, and one survives. Run "
        "it again to go on from its last generation.",
        flags, NULL, &names};
    int exit_status;
    if (!flags_parse(&syntax, argc, argv, &exit_status))
        return exit_status;
    if (names.count == 0 || !run->options.output_path || range <= 0)
        return cli_bad_input(
            "name what to tune, such as material; give -o FILE; and keep --range above 0");
    error_message error;
    status result = STATUS_OK;
    for (int i = 0; i < names.count && result == STATUS_OK; i++)
        result = genome_add(&run->chosen, names.items[i], &error);
    if (result == STATUS_OK && ranks > 1 && !cluster_was_launched())
        result = launcher_become((int)ranks, "tune", argv, &error);
    options->plan = highlander_plan((int)generations, (int)children, range, (uint64_t)seed);
    options->nodes = nodes;
    return result == STATUS_OK ? tune(run, as_json) : cli_fail(result, &error);
}

int tune_highlander_run(int argc, char **argv) {
    tuning *run = calloc(1, sizeof *run);
    int exit_status = run ? parse_and_tune(run, argc, argv)
                          : cli_fail(STATUS_FAILED, &(error_message){"out of memory"});
    free(run);
    return exit_status;
}
