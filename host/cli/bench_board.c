#include "cli/bench_board.h"

#include <stdlib.h>
#include <string.h>

#include "base/json.h"
#include "base/text.h"
#include "cli/command.h"
#include "cli/plot.h"
#include "lab/bench_positions.h"
#include "lab/workout.h"

enum { ROWS_MAX = ACCEL_DEPTH_MAX + 1, PLAY_POSITIONS = 4, PLAY_NODE_NS = 700 };

/* Hsu, IEEE Micro 19(2), 1999. */
static const double DEEP_BLUE_POSITIONS_PER_SECOND = 2.5e6, DEEP_BLUE_CYCLES_PER_NODE = 10;

typedef struct {
    accel_meter meter;
    int slots;
    bool is_virtual;
    int row_count;
    workout_report rows[ROWS_MAX];
    double play_core_use, play_positions_per_second;
} findings;

static const char *kind_of(const findings *found) {
    return found->is_virtual           ? "simulated by the model"
           : found->meter.is_simulated ? "simulated from the board's RTL"
                                       : "measured";
}

static status read_depths(const char *text, findings *found, error_message *error) {
    int depths[ROWS_MAX];
    found->row_count = text_to_rising_ints(text, 0, ACCEL_DEPTH_MAX, depths, ROWS_MAX);
    for (int i = 0; i < found->row_count; i++)
        found->rows[i].depth = depths[i];
    if (found->row_count > 0)
        return STATUS_OK;
    return error_set(error, STATUS_BAD_INPUT,
                     "--depths takes rising depths from 0 to %d with commas between, such as 4,6,8",
                     ACCEL_DEPTH_MAX);
}

static status run_workouts(const board_bench_flags *given, const engine_options *options,
                           const eval_weights *weights, findings *found, error_message *error) {
    counted_clock idle_host;
    accel_config config = {.kind = ACCEL_USB, .cores = options->cores};
    memcpy(config.usb.serials, options->board_serials, sizeof config.usb.serials);
    if (found->is_virtual) {
        config.kind = ACCEL_MODEL;
        config.board = (virtual_board_config){options->board, options->board_mhz,
                                              clock_counted(&idle_host), options->board_slots};
    }
    position positions[BENCH_POSITIONS_MAX];
    for (int i = 0; i < bench_position_count; i++)
        positions[i] = bench_position(i);
    accel *device;
    status result = accel_open(&config, eval_weights_core(weights), &device, error);
    if (result != STATUS_OK)
        return result;
    for (workout_report *row = found->rows;
         row < found->rows + found->row_count && result == STATUS_OK; row++)
        result = workout_run(device, eval_weights_core(weights), positions, bench_position_count,
                             row->depth, given->jobs, row, error);
    accel_read_meter(device, &found->meter);
    found->slots = accel_slots(device);
    accel_close(device);
    return result;
}

/* An emulated board is far slower than its host, so a virtual one like it plays in its place. */
static status measure_play(engine_options options, const eval_weights *weights, int64_t play_ms,
                           findings *found, error_message *error) {
    if (found->meter.is_simulated) {
        options.accelerator = ACCEL_MODEL;
        options.board = found->meter.link;
        options.board_mhz = found->meter.clock_khz / 1000;
        options.cores = found->slots / options.board_slots;
        options.search.node_ns = options.search.node_ns ? options.search.node_ns : PLAY_NODE_NS;
    }
    engine *player = NULL;
    status result = engine_open(&options, &player, error);
    if (result == STATUS_OK)
        result = engine_use_weights(player, weights, error);
    search_counters total = {0};
    double seconds = 0;
    for (int i = 0; i < PLAY_POSITIONS && result == STATUS_OK; i++) {
        position pos = bench_position(i * bench_position_count / PLAY_POSITIONS);
        search_result searched;
        result = engine_search_afresh(player, &pos, &(search_limits){.movetime_ms = play_ms},
                                      &searched, error);
        search_counters_add(&total, &searched.best.counters);
        seconds += (double)searched.best.elapsed_ns / NS_PER_SECOND;
    }
    engine_close(player);
    double cycles = seconds * found->meter.clock_khz * 1000 * found->slots / options.board_slots;
    found->play_core_use = (double)total.core_cycles / cycles;
    found->play_positions_per_second = (double)total.core_nodes / seconds;
    return result;
}

static void print_table(const findings *found) {
    printf("%d slots at %.1f MHz on the %s link; %s.\n\n", found->slots,
           found->meter.clock_khz / 1000.0, board_link_name(found->meter.link), kind_of(found));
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

static void print_json(const findings *found) {
    json_writer json = json_begin(stdout);
    json_put_string(&json, "kind", kind_of(found));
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

static status save_plot(const char *path, const findings *found, error_message *error) {
    enum { DEPTH, SPEED, DEEP_BLUE, CORE_USE, LINK_USE, PLAY_USE, COLUMNS };
    double columns[COLUMNS][ROWS_MAX];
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
             found->meter.clock_khz / 1000.0, board_link_name(found->meter.link), kind_of(found));
    return plot_save(path, title, panels, 2, error);
}

int bench_board(const board_bench_flags *given, const engine_flags *shared) {
    findings found = {0};
    engine_options options;
    eval_weights *weights = NULL;
    error_message error;
    status result = engine_flags_read(shared, &options, &error);
    found.is_virtual = options.accelerator != ACCEL_USB;
    if (result == STATUS_OK && found.is_virtual)
        result = board_link_parse(given->link, &options.board, &error);
    if (result == STATUS_OK && (options.ranks > 1 || options.accelerator == ACCEL_SIM ||
                                (found.is_virtual && options.board == BOARD_LINK_NONE)))
        return cli_bad_input(
            "--hardware needs one rank, and --accel usb or a --link of uart or fifo");
    if (result == STATUS_OK)
        result = read_depths(given->depths, &found, &error);
    if (result == STATUS_OK)
        result = eval_weights_load(shared->weights, &weights, &error);
    if (result == STATUS_OK)
        result = run_workouts(given, &options, weights, &found, &error);
    if (result == STATUS_OK)
        result = measure_play(options, weights, given->play_ms, &found, &error);
    free(weights);
    if (result == STATUS_OK)
        (given->as_json ? print_json : print_table)(&found);
    if (result == STATUS_OK && given->plot_path)
        result = save_plot(given->plot_path, &found, &error);
    return result == STATUS_OK ? EXIT_DONE : cli_fail(result, &error);
}
