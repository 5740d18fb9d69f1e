#include "cli/bench_board.h"

#include <stdlib.h>
#include <string.h>

#include "base/json.h"
#include "base/text.h"
#include "cli/command.h"
#include "cli/plot.h"
#include "lab/board_bench_rows.h"

/* Hsu, IEEE Micro 19(2), 1999. */
static const double DEEP_BLUE_POSITIONS_PER_SECOND = 2.5e6, DEEP_BLUE_CYCLES_PER_NODE = 10;

enum { CLOCK_MHZ_MAX = 1000, BUSY_MAX = ACCEL_CORES_MAX * ACCEL_SLOTS };

static void print_busy(int busy) {
    if (busy)
        printf("%5d ", busy);
    else
        fputs("  all ", stdout);
}

static void print_table(const board_bench_report *found) {
    printf("%d slots at %.1f MHz on the %s link; %s.\n\n", found->slots,
           found->meter.clock_khz / 1000.0, board_link_name(found->meter.link),
           board_bench_kind(found));
    puts("        job   million   jobs/s   nodes   cycles    of the cycles:                        "
         "  core   link\n"
         " busy depth   nodes/s            a job   a node   load  nodes  leave   null illegal "
         "pruned   use    use");
    for (const workout_report *row = found->rows; row < found->rows + found->row_count; row++) {
        print_busy(row->busy);
        printf("%5d %9.2f %8.0f %7.0f %8.2f %5.0f%% %5.0f%%", row->depth,
               row->positions_per_second / 1e6, row->jobs_per_second, row->nodes_per_job,
               row->cycles_per_node, 100 * row->loading_share, 100 * row->entering_share);
        for (int kind = 0; kind < CORE_SPENT_KINDS; kind++)
            printf(" %5.0f%%", 100 * row->spent_shares[kind]);
        printf(" %5.0f%% %5.0f%%\n", 100 * row->core_use, 100 * row->link_use);
    }
    printf("       play %9.2f %73.0f%%%s\n\n", found->play_positions_per_second / 1e6,
           100 * found->play_core_use, found->meter.is_simulated ? "  by the model" : "");
}

static void print_changes(const json_t *rows) {
    puts("\nlink cores   MHz  busy depth   million nodes/s: old    new  change");
    size_t index;
    json_t *row;
    json_array_foreach(rows, index, row) {
        double now = json_number_value(json_object_get(row, "nps"));
        double old = json_number_value(json_object_get(row, "old_nps"));
        printf("%-4s %5d %5.1f ", json_string_value(json_object_get(row, "link")),
               (int)json_integer_value(json_object_get(row, "cores")),
               json_number_value(json_object_get(row, "clock_mhz")));
        print_busy((int)json_integer_value(json_object_get(row, "busy")));
        printf("%5d ", (int)json_integer_value(json_object_get(row, "depth")));
        if (old > 0)
            printf("%22.2f %6.2f %+6.1f%%\n", old / 1e6, now / 1e6, 100 * (now / old - 1));
        else
            printf("%22s %6.2f\n", "none", now / 1e6);
    }
}

/* The keys beside `rows` describe the first board. */
static void print_json(const board_bench_report *found, json_t *rows) {
    json_writer json = json_begin(stdout);
    json_put_int(&json, "version", BOARD_BENCH_VERSION);
    json_put_string(&json, "kind", board_bench_kind(found));
    json_put_string(&json, "link", board_link_name(found->meter.link));
    json_put_int(&json, "slots", found->slots);
    json_put_real(&json, "clock_mhz", found->meter.clock_khz / 1000.0);
    json_open_array(&json, "depths");
    for (int i = 0; i < found->row_count; i++)
        json_put_value(&json, NULL, json_incref(json_array_get(rows, (size_t)i)));
    json_close_array(&json);
    json_put_real(&json, "play_nps", found->play_positions_per_second);
    json_put_real(&json, "play_core_use", found->play_core_use);
    json_put_real(&json, "deep_blue_chip_nps", DEEP_BLUE_POSITIONS_PER_SECOND);
    json_put_real(&json, "deep_blue_cycles_per_node", DEEP_BLUE_CYCLES_PER_NODE);
    json_put_value(&json, "rows", json_incref(rows));
    json_end(&json);
}

/* Of the rows with the most busy slots. */
static status save_plot(const char *path, const board_bench_report *found, int count,
                        error_message *error) {
    enum { DEPTH, SPEED, DEEP_BLUE, CORE_USE, LINK_USE, PLAY_USE, COLUMNS };
    double columns[COLUMNS][BOARD_BENCH_VALUES_MAX];
    for (int i = 0; i < count; i++) {
        const workout_report *row = &found->rows[found->row_count - count + i];
        columns[DEPTH][i] = row->depth;
        columns[SPEED][i] = row->positions_per_second / 1e6;
        columns[DEEP_BLUE][i] = DEEP_BLUE_POSITIONS_PER_SECOND / 1e6;
        columns[CORE_USE][i] = 100 * row->core_use;
        columns[LINK_USE][i] = 100 * row->link_use;
        columns[PLAY_USE][i] = 100 * found->play_core_use;
    }
    const plot_panel panels[] = {
        {"Million positions a second",
         "job depth",
         count,
         columns[DEPTH],
         {{"this board", columns[SPEED], false},
          {"one chip of Deep Blue", columns[DEEP_BLUE], true}}},
        {"Percent in use",
         "job depth",
         count,
         columns[DEPTH],
         {{"cores", columns[CORE_USE], false},
          {"link", columns[LINK_USE], false},
          {"cores, in play", columns[PLAY_USE], true}}},
    };
    char title[128];
    snprintf(title, sizeof title, "%d slots at %.0f MHz on the %s link, %s", found->slots,
             found->meter.clock_khz / 1000.0, board_link_name(found->meter.link),
             board_bench_kind(found));
    return plot_save(path, title, panels, 2, error);
}

static bool read_axis(const char *name, const char *text, int least, int most,
                      board_bench_axis *axis, error_message *error) {
    if (!text || (axis->count =
                      text_to_rising_ints(text, least, most, axis->values, BOARD_BENCH_VALUES_MAX)))
        return true;
    error_set(error, STATUS_BAD_INPUT,
              "%s takes up to %d rising numbers from %d to %d with commas between, such as 4,6,8",
              name, BOARD_BENCH_VALUES_MAX, least, most);
    return false;
}

static bool read_links(const char *text, board_bench_axis *axis, error_message *error) {
    char names[32];
    bool is_good = snprintf(names, sizeof names, "%s", text) < (int)sizeof names;
    for (char *rest = names; is_good && rest;) {
        board_link link = BOARD_LINK_NONE;
        is_good = board_link_parse(text_trim(strsep(&rest, ",")), &link, NULL) == STATUS_OK &&
                  link != BOARD_LINK_NONE;
        axis->values[axis->count++] = (int)link;
    }
    if (!is_good)
        error_set(error, STATUS_BAD_INPUT, "--link takes uart, fifo or uart,fifo, not '%s'", text);
    return is_good;
}

static status read_plan(const board_bench_flags *given, const engine_flags *shared,
                        board_bench_plan *plan, error_message *error) {
    *plan = (board_bench_plan){.jobs = given->jobs, .play_ms = given->play_ms};
    status result = engine_flags_read(shared, &plan->options, error);
    if (result != STATUS_OK)
        return result;
    bool is_virtual = plan->options.accelerator != ACCEL_USB;
    if (plan->options.ranks > 1 || plan->options.accelerator == ACCEL_SIM)
        return error_set(error, STATUS_BAD_INPUT,
                         "--hardware needs one rank, and --accel usb or a --link of uart or fifo");
    if (!is_virtual && (given->cores || given->clocks))
        return error_set(error, STATUS_BAD_INPUT,
                         "a real board has its own cores and clock: --core-counts and --clocks "
                         "are for a virtual one");
    bool is_good =
        read_axis("--depths", given->depths, 0, ACCEL_DEPTH_MAX, &plan->depths, error) &&
        read_axis("--busy", given->busy, 1, BUSY_MAX, &plan->busy, error) &&
        read_axis("--core-counts", given->cores, 1, ACCEL_CORES_MAX, &plan->cores, error) &&
        read_axis("--clocks", given->clocks, 1, CLOCK_MHZ_MAX, &plan->clocks_mhz, error) &&
        (!is_virtual || read_links(given->links ? given->links : "fifo", &plan->links, error));
    return is_good ? STATUS_OK : STATUS_BAD_INPUT;
}

/* Prints each board's table as it is done, unless JSON is wanted. */
static status sweep(const board_bench_plan *plan, const eval_weights *weights, bool as_json,
                    board_bench_report *first, json_t *rows, error_message *error) {
    for (int board = 0; board < board_bench_count_boards(plan); board++) {
        board_bench_report found;
        status result = board_bench_run(plan, board, weights, &found, error);
        if (result != STATUS_OK)
            return result;
        board_bench_add_rows(rows, &found);
        if (!as_json)
            print_table(&found);
        fflush(stdout);
        if (board == 0)
            *first = found;
    }
    if (!as_json)
        printf(
            "Deep Blue's chip searched up to %.1f million nodes/s, at about %.0f cycles a node.\n",
            DEEP_BLUE_POSITIONS_PER_SECOND / 1e6, DEEP_BLUE_CYCLES_PER_NODE);
    return STATUS_OK;
}

int bench_board(const board_bench_flags *given, const engine_flags *shared) {
    board_bench_plan plan;
    board_bench_report first = {0};
    eval_weights *weights = NULL;
    json_t *rows = json_array();
    json_t *old = NULL;
    error_message error;
    status result = read_plan(given, shared, &plan, &error);
    if (result == STATUS_OK && given->old_path)
        result = board_bench_read_rows(given->old_path, &old, &error);
    if (result == STATUS_OK)
        result = eval_weights_load(shared->weights, &weights, &error);
    if (result == STATUS_OK)
        result = sweep(&plan, weights, given->as_json, &first, rows, &error);
    if (result == STATUS_OK && old)
        board_bench_compare(rows, old);
    if (result == STATUS_OK && given->as_json)
        print_json(&first, rows);
    else if (result == STATUS_OK && old)
        print_changes(rows);
    if (result == STATUS_OK && given->csv_path)
        result = board_bench_save_csv(given->csv_path, rows, &error);
    if (result == STATUS_OK && given->plot_path)
        result = save_plot(given->plot_path, &first, plan.depths.count, &error);
    free(weights);
    json_decref(rows);
    json_decref(old);
    return result == STATUS_OK ? EXIT_DONE : cli_fail(result, &error);
}
