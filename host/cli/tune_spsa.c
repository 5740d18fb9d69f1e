/* zaffre tune spsa: tunes the search's numbers by games. */
#include <fnmatch.h>
#include <math.h>
#include <stdlib.h>

#include "base/json.h"
#include "base/util.h"
#include "cli/engine_flags.h"
#include "cli/plot.h"
#include "cli/selfplay_flags.h"
#include "cli/tune_methods.h"
#include "cluster/cluster.h"
#include "cluster/launcher.h"
#include "tune/spsa.h"

enum { PLOT_POINTS = 200, PLOTTED_MAX = 3 * PLOT_SERIES_MAX, USUAL_NODES = 5000 };

typedef struct {
    spsa_options options;
    const char *plot_path;
    progress_bar bar;
    int resumed_batches;
    double values[SEARCH_NUMBER_COUNT];
    int point_count;
    double pairs[PLOT_POINTS + 1];
    double steps_moved[SEARCH_NUMBER_COUNT][PLOT_POINTS + 1];
} tuning;

static const search_number *row_of(const tuning *run, int index) {
    return &search_number_table[run->options.plan.numbers[index]];
}

static int start_of(const tuning *run, int index) {
    return search_number_get(&run->options.engine.search.numbers, run->options.plan.numbers[index]);
}

static void note_batch(void *context, int batches, const double *values, bool is_replayed) {
    tuning *run = context;
    const spsa_plan *plan = &run->options.plan;
    int point = min_int(batches, (int)((int64_t)batches * PLOT_POINTS / plan->batches));
    run->point_count = point + 1;
    run->pairs[point] = batches * SPSA_BATCH_PAIRS;
    for (int i = 0; i < plan->count; i++) {
        run->values[i] = values[i];
        run->steps_moved[i][point] = (values[i] - start_of(run, i)) / row_of(run, i)->step;
    }
    if (is_replayed)
        run->resumed_batches = batches;
    else
        progress_show(&run->bar, (int64_t)batches * SPSA_BATCH_PAIRS,
                      (int64_t)plan->batches * SPSA_BATCH_PAIRS, NULL);
}

/* Of the numbers that moved furthest. */
static status save_plot(const tuning *run, error_message *error) {
    plot_panel panels[PLOTTED_MAX / PLOT_SERIES_MAX];
    bool is_drawn[SEARCH_NUMBER_COUNT] = {false};
    int count = min_int(run->options.plan.count, PLOTTED_MAX), last = run->point_count - 1;
    for (int drawn = 0; drawn < count; drawn++) {
        int most = -1;
        for (int i = 0; i < run->options.plan.count; i++)
            if (!is_drawn[i] &&
                (most < 0 || fabs(run->steps_moved[i][last]) > fabs(run->steps_moved[most][last])))
                most = i;
        is_drawn[most] = true;
        plot_panel *panel = &panels[drawn / PLOT_SERIES_MAX];
        if (drawn % PLOT_SERIES_MAX == 0)
            *panel = (plot_panel){"Steps moved", "pairs of games", last + 1, run->pairs, {{0}}};
        panel->series[drawn % PLOT_SERIES_MAX] =
            (plot_series){row_of(run, most)->name, run->steps_moved[most], false};
    }
    return plot_save(run->plot_path, "SPSA", panels,
                     (count + PLOT_SERIES_MAX - 1) / PLOT_SERIES_MAX, error);
}

static void print_values(const tuning *run, bool as_json) {
    const spsa_plan *plan = &run->options.plan;
    for (int i = 0; i < plan->count; i++)
        printf("--set %s=%ld\n", row_of(run, i)->name, lround(run->values[i]));
    if (!as_json)
        return;
    json_writer json = json_begin(stdout);
    json_put_int(&json, "pairs", (int64_t)plan->batches * SPSA_BATCH_PAIRS);
    json_put_int(&json, "resumed_from", (int64_t)run->resumed_batches * SPSA_BATCH_PAIRS);
    json_open_object(&json, "values");
    for (int i = 0; i < plan->count; i++)
        json_put_real(&json, row_of(run, i)->name, run->values[i]);
    json_close_object(&json);
    json_end(&json);
}

static void print_table(const tuning *run, bool is_for_openbench) {
    if (!is_for_openbench)
        puts("| name | default | range | step | meaning |\n|---|---|---|---|---|");
    for (int i = 0; i < run->options.plan.count; i++) {
        const search_number *row = row_of(run, i);
        if (is_for_openbench)
            printf("%s, int, %d, %d, %d, %d, %g\n", row->name, start_of(run, i), row->min, row->max,
                   row->step, run->options.plan.last_rate);
        else
            printf("| `%s` | %d | %d to %d | %d | %s |\n", row->name, row->usual, row->min,
                   row->max, row->step, row->meaning);
    }
}

static status choose_numbers(const flag_list *patterns, spsa_plan *plan, error_message *error) {
    bool is_chosen[SEARCH_NUMBER_COUNT] = {false};
    for (int k = 0; k < patterns->count; k++) {
        bool matches = false;
        for (int i = 0; i < SEARCH_NUMBER_COUNT; i++)
            if (fnmatch(patterns->items[k], search_number_table[i].name, FNM_CASEFOLD) == 0)
                matches = is_chosen[i] = true;
        if (!matches)
            return error_set(error, STATUS_BAD_INPUT,
                             "the search has no number '%.60s'; `tune spsa --list` shows them",
                             patterns->items[k]);
    }
    for (int i = 0; i < SEARCH_NUMBER_COUNT; i++)
        if (is_chosen[i] || patterns->count == 0)
            plan->numbers[plan->count++] = i;
    return STATUS_OK;
}

static int tune(tuning *run, int ranks, char **argv, bool as_json) {
    error_message error;
    status result = ranks > 1 && !cluster_was_launched()
                        ? launcher_become(ranks, "tune", argv, &error)
                        : spsa_run(&run->options, &error);
    progress_clear(&run->bar);
    if (result == STATUS_OK && run->plot_path)
        result = save_plot(run, &error);
    if (result == STATUS_OK)
        print_values(run, as_json);
    return result == STATUS_OK || result == STATUS_END ? EXIT_DONE : cli_fail(result, &error);
}

static int parse_and_tune(tuning *run, int argc, char **argv) {
    spsa_options *options = &run->options;
    *options = (spsa_options){.plan.last_rate = 0.002, .report = note_batch, .context = run};
    engine_flags shared;
    engine_flags_start(&shared);
    shared.hash_mb = 1;
    flag_list names = {0};
    const char *control = NULL;
    int64_t pairs = 10000, seed = 1, ranks = 1;
    bool lists = false, is_for_openbench = false, as_json = false;
    const flag flags[] = {
        {"--journal", "FILE", "keeps each batch; the same command then goes on",
         .text = &options->journal_path, .is_output = true},
        {"--pairs", "N", "of games, in whole batches of 16 (default 10000)", .integer = &pairs,
         .min = 1, .max = (int64_t)SPSA_BATCHES_MAX * SPSA_BATCH_PAIRS},
        {"--nodes", "N", "for a move (default 5000, unless there is a clock)",
         .integer = &options->limits.nodes, .min = 1, .max = INT32_MAX},
        {"--tc", "CONTROL", "a clock, as for `match`", .text = &control},
        {"--openings", "FILE", "PGN or EPD (default: random)", .text = &options->openings.path},
        {"--rate", "R", "steps that a won game moves a number, at the end (default 0.002)",
         .real = &options->plan.last_rate, .max = 1},
        {"--set", "NAME=VALUE", "an option of both engines, or a number's start; may be repeated",
         .list = &shared.settings},
        {"--accel", "KIND", "the engines' accelerator (default none)", .text = &shared.accel},
        {"--ranks", "N", "MPI ranks to share the games (default 1)", .integer = &ranks, .min = 1,
         .max = RANKS_MAX},
        {"--seed", "S", "default 1", .integer = &seed, .max = SEED_MAX},
        {"--plot", "FILE.svg", "draw the numbers that moved furthest", .text = &run->plot_path,
         .is_output = true},
        {"--list", NULL, "only print the numbers, as a table", .on = &lists},
        {"--openbench", NULL, "only print them as OpenBench's SPSA input", .on = &is_for_openbench},
        {"--json", NULL, "end with one line of JSON", .on = &as_json},
        {0},
    };
    const flag_syntax syntax = {
        "tune spsa NAME... --journal FILE [options]",
        "Tunes numbers of the search by games against itself. A name may be a pattern, such as "
        "'Reduction*'.",
        flags, NULL, &names};
    int exit_status;
    if (!flags_parse(&syntax, argc, argv, &exit_status))
        return exit_status;
    options->plan.batches = (int)((pairs + SPSA_BATCH_PAIRS - 1) / SPSA_BATCH_PAIRS);
    options->plan.seed = options->openings.seed = (uint64_t)seed;
    options->openings.plies = -1;
    if (!control && !options->limits.nodes)
        options->limits.nodes = USUAL_NODES;
    error_message error;
    status result = choose_numbers(&names, &options->plan, &error);
    if (result == STATUS_OK)
        result = engine_flags_read(&shared, &options->engine, &error);
    if (result == STATUS_OK && control)
        result = time_control_parse(control, &options->limits.clock, &error);
    if (result != STATUS_OK)
        return cli_fail(result, &error);
    if (lists || is_for_openbench) {
        print_table(run, is_for_openbench);
        return EXIT_DONE;
    }
    if (names.count == 0 || !options->journal_path)
        return cli_bad_input("name what to tune, such as FutilityMargin, and give --journal FILE");
    run->bar = progress_start("pairs");
    return tune(run, (int)ranks, argv, as_json);
}

int tune_spsa_run(int argc, char **argv) {
    tuning *run = calloc(1, sizeof *run);
    int exit_status = run ? parse_and_tune(run, argc, argv)
                          : cli_fail(STATUS_FAILED, &(error_message){"out of memory"});
    free(run);
    return exit_status;
}
