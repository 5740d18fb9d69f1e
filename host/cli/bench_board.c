#include "cli/bench_board.h"

#include <stdlib.h>

#include "base/json.h"
#include "base/text.h"
#include "cli/command.h"
#include "cli/plot.h"
#include "lab/board_bench.h"

/* Hsu, IEEE Micro 19(2), 1999. */
static const double DEEP_BLUE_POSITIONS_PER_SECOND = 2.5e6, DEEP_BLUE_CYCLES_PER_NODE = 10;

static status read_depths(const char *text, board_bench_plan *plan, error_message *error) {
    plan->depth_count =
        text_to_rising_ints(text, 0, ACCEL_DEPTH_MAX, plan->depths, BOARD_BENCH_ROWS_MAX);
    if (plan->depth_count > 0)
        return STATUS_OK;
    return error_set(error, STATUS_BAD_INPUT,
                     "--depths takes rising depths from 0 to %d with commas between, such as 4,6,8",
                     ACCEL_DEPTH_MAX);
}

static void print_table(const board_bench_report *found) {
    printf("%d slots at %.1f MHz on the %s link; %s.\n\n", found->slots,
           found->meter.clock_khz / 1000.0, board_link_name(found->meter.link),
           board_bench_kind(found));
    puts("  job   million   jobs/s   nodes   cycles    of the cycles:       core   link\n"
         "depth   nodes/s            a job   a node   load  nodes  other     use    use");
    for (const workout_report *row = found->rows; row < found->rows + found->row_count; row++)
        printf("%5d %9.2f %8.0f %7.0f %8.2f %5.0f%% %5.0f%% %5.0f%% %6.0f%% %5.0f%%\n", row->depth,
               row->positions_per_second / 1e6, row->jobs_per_second, row->nodes_per_job,
               row->cycles_per_node, 100 * row->loading_share, 100 * row->entering_share,
               100 * (1 - row->loading_share - row->entering_share), 100 * row->core_use,
               100 * row->link_use);
    printf(" play %9.2f %53.0f%%%s\n", found->play_positions_per_second / 1e6,
           100 * found->play_core_use, found->meter.is_simulated ? "  by the model" : "");
    printf("\nDeep Blue's chip searched up to %.1f million nodes/s, at about %.0f cycles a node.\n",
           DEEP_BLUE_POSITIONS_PER_SECOND / 1e6, DEEP_BLUE_CYCLES_PER_NODE);
}

static void print_json(const board_bench_report *found) {
    json_writer json = json_begin(stdout);
    json_put_string(&json, "kind", board_bench_kind(found));
    json_put_string(&json, "link", board_link_name(found->meter.link));
    json_put_int(&json, "slots", found->slots);
    json_put_real(&json, "clock_mhz", found->meter.clock_khz / 1000.0);
    json_open_array(&json, "depths");
    for (const workout_report *row = found->rows; row < found->rows + found->row_count; row++) {
        json_open_object(&json, NULL);
        json_put_int(&json, "depth", row->depth);
        json_put_int(&json, "jobs", row->jobs);
        json_put_real(&json, "seconds", row->seconds);
        json_put_real(&json, "nps", row->positions_per_second);
        json_put_real(&json, "jobs_per_second", row->jobs_per_second);
        json_put_real(&json, "nodes_per_job", row->nodes_per_job);
        json_put_real(&json, "cycles_per_node", row->cycles_per_node);
        json_put_real(&json, "loading_share", row->loading_share);
        json_put_real(&json, "node_share", row->entering_share);
        json_put_real(&json, "core_use", row->core_use);
        json_put_real(&json, "link_use", row->link_use);
        json_close_object(&json);
    }
    json_close_array(&json);
    json_put_real(&json, "play_nps", found->play_positions_per_second);
    json_put_real(&json, "play_core_use", found->play_core_use);
    json_put_real(&json, "deep_blue_chip_nps", DEEP_BLUE_POSITIONS_PER_SECOND);
    json_put_real(&json, "deep_blue_cycles_per_node", DEEP_BLUE_CYCLES_PER_NODE);
    json_end(&json);
}

static status save_plot(const char *path, const board_bench_report *found, error_message *error) {
    enum { DEPTH, SPEED, DEEP_BLUE, CORE_USE, LINK_USE, PLAY_USE, COLUMNS };
    double columns[COLUMNS][BOARD_BENCH_ROWS_MAX];
    for (int i = 0; i < found->row_count; i++) {
        const workout_report *row = &found->rows[i];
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
         found->row_count,
         columns[DEPTH],
         {{"this board", columns[SPEED], false},
          {"one chip of Deep Blue", columns[DEEP_BLUE], true}}},
        {"Percent in use",
         "job depth",
         found->row_count,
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

static status read_plan(const board_bench_flags *given, const engine_flags *shared,
                        board_bench_plan *plan, error_message *error) {
    *plan = (board_bench_plan){.jobs = given->jobs, .play_ms = given->play_ms};
    engine_options *options = &plan->options;
    status result = engine_flags_read(shared, options, error);
    bool is_virtual = options->accelerator != ACCEL_USB;
    if (result == STATUS_OK && is_virtual)
        result = board_link_parse(given->link, &options->board, error);
    if (result == STATUS_OK && (options->ranks > 1 || options->accelerator == ACCEL_SIM ||
                                (is_virtual && options->board == BOARD_LINK_NONE)))
        return error_set(error, STATUS_BAD_INPUT,
                         "--hardware needs one rank, and --accel usb or a --link of uart or fifo");
    return result == STATUS_OK ? read_depths(given->depths, plan, error) : result;
}

int bench_board(const board_bench_flags *given, const engine_flags *shared) {
    board_bench_plan plan;
    board_bench_report found;
    eval_weights *weights = NULL;
    error_message error;
    status result = read_plan(given, shared, &plan, &error);
    if (result == STATUS_OK)
        result = eval_weights_load(shared->weights, &weights, &error);
    if (result == STATUS_OK)
        result = board_bench_run(&plan, weights, &found, &error);
    free(weights);
    if (result == STATUS_OK)
        (given->as_json ? print_json : print_table)(&found);
    if (result == STATUS_OK && given->plot_path)
        result = save_plot(given->plot_path, &found, &error);
    return result == STATUS_OK ? EXIT_DONE : cli_fail(result, &error);
}
