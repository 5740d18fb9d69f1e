/* zaffre tune highlander: evolves chosen weights or search margins by games. */
#include <limits.h>
#include <math.h>
#include <stdlib.h>

#include "base/json.h"
#include "cli/flags.h"
#include "cli/plot.h"
#include "cli/tune_methods.h"
#include "cluster/launcher.h"
#include "search/search.h"
#include "tune/highlander.h"

enum { GENERATIONS_MAX = 10000, SHOWN_VALUES = 12 };

typedef struct {
    const char *output_path, *plot_path;
    highlander_options options;
    genome chosen;
    eval_weights weights;
    engine_options numbers;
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
    return plot_save(run->plot_path, "Highlander", panels, 2, error);
}

static status save(const tuning *run, error_message *error) {
    status result = weights_save(run->output_path, &run->weights, error);
    return result == STATUS_OK && run->plot_path ? save_plot(run, error) : result;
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
    genome_write(&run->chosen, progress->values, &run->weights, &run->numbers);
    if (progress->is_replayed) {
        run->resumed_from = at;
        return STATUS_OK;
    }
    fprintf(stderr, "generation %3d  range %3.0f%%  %s %3.0f%% ", at, run->ranges[at],
            progress->score > 0.5 ? "a child wins with" : "the parent stays,", run->scores[at]);
    for (int i = 0; i < min_int(run->chosen.size, SHOWN_VALUES); i++)
        fprintf(stderr, " %.0f", progress->values[i]);
    fputc('\n', stderr);
    return save(run, error);
}

static void print_outcome(const tuning *run, bool as_json) {
    printf("%s has the survivor of %d generations.\n", run->output_path, run->count - 1);
    for (const gene *one = run->chosen.genes; one < run->chosen.genes + run->chosen.size; one++)
        if (one->pair < 0)
            printf("--set %s=%d\n", search_number_table[one->number].name,
                   search_number_get(&run->numbers.search.numbers, one->number));
    if (!as_json)
        return;
    double values[GENES_MAX];
    genome_read(&run->chosen, &run->weights, &run->numbers, values);
    json_writer json = json_begin(stdout);
    json_put_string(&json, "output", run->output_path);
    json_put_int(&json, "generations", run->count - 1);
    json_put_int(&json, "resumed_from", run->resumed_from);
    json_open_array(&json, "values");
    for (int i = 0; i < run->chosen.size; i++)
        json_put_real(&json, NULL, values[i]);
    json_close_array(&json);
    json_end(&json);
}

static int tune(tuning *run, bool as_json) {
    error_message error;
    cluster *ranks = run->options.ranks =
        cluster_was_launched() ? cluster_join(clock_real()) : NULL;
    bool leads = !ranks || cluster_transport(ranks)->rank == 0;
    status result = highlander_run(&run->options, &error);
    if (ranks)
        cluster_leave(ranks);
    if (leads && result == STATUS_OK && (result = save(run, &error)) == STATUS_OK)
        print_outcome(run, as_json);
    return result == STATUS_OK || !leads ? EXIT_DONE : cli_fail(result, &error);
}

static int parse_and_tune(tuning *run, int argc, char **argv) {
    flag_list names = {0};
    const char *start_path = NULL;
    const char *journal_path = NULL;
    int64_t generations = 100, children = 27, nodes = 1000, seed = 1, ranks = 1; // NOLINT
    double range = 0.5;
    bool as_json = false;
    const flag flags[] = {
        {"-o", "FILE", "the weights to write, after each generation", .text = &run->output_path,
         .is_output = true},
        {"--output", "FILE", "the same", .text = &run->output_path, .is_output = true},
        {"--weights", "FILE", "to start from (default: the compiled-in ones)", .text = &start_path},
        {"--journal", "FILE", "to go on from, and add to (default: the output's name and .journal)",
         .text = &journal_path},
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
        "it "
        "again to go on from its last generation.",
        flags, NULL, &names};
    int exit_status;
    if (!flags_parse(&syntax, argc, argv, &exit_status))
        return exit_status;
    if (names.count == 0 || !run->output_path || range <= 0)
        return cli_bad_input(
            "name what to tune, such as material; give -o FILE; and keep --range above 0");
    error_message error;
    eval_weights *start = NULL;
    status result = weights_check_output(run->output_path, &error);
    for (int i = 0; i < names.count && result == STATUS_OK; i++)
        result = genome_add(&run->chosen, names.items[i], &error);
    if (result == STATUS_OK)
        result = eval_weights_load(start_path, &start, &error);
    if (result == STATUS_OK && ranks > 1 && !cluster_was_launched())
        result = launcher_become((int)ranks, "tune", argv, &error);
    char usual_journal[PATH_MAX];
    snprintf(usual_journal, sizeof usual_journal, "%s.journal", run->output_path);
    if (result == STATUS_OK && start) {
        run->weights = *start;
        run->numbers = engine_default_options();
        run->options = (highlander_options){{.children = (int)children,
                                             .trials = 1,
                                             .first_range = range,
                                             .last_range = range / 10,
                                             .generations = (int)generations,
                                             .kick_every = 12,
                                             .seed = (uint64_t)seed},
                                            &run->chosen,
                                            start,
                                            nodes,
                                            journal_path ? journal_path : usual_journal,
                                            NULL,
                                            note_generation,
                                            run};
        exit_status = tune(run, as_json);
    }
    free(start);
    return result == STATUS_OK ? exit_status : cli_fail(result, &error);
}

int tune_highlander_run(int argc, char **argv) {
    tuning *run = calloc(1, sizeof *run);
    int exit_status = run ? parse_and_tune(run, argc, argv)
                          : cli_fail(STATUS_FAILED, &(error_message){"out of memory"});
    free(run);
    return exit_status;
}
