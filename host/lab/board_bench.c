#include "lab/board_bench.h"

#include <string.h>

#include "base/util.h"
#include "engine/engine.h"
#include "lab/bench_positions.h"

enum { PLAY_POSITIONS = 4, PLAY_NODE_NS = 700 };

const char *board_bench_kind(const board_bench_report *found) {
    return found->is_virtual           ? "simulated by the model"
           : found->meter.is_simulated ? "simulated from the board's RTL"
                                       : "measured";
}

static status run_workouts(const board_bench_plan *plan, const engine_options *options,
                           const eval_weights *weights, board_bench_report *found,
                           error_message *error) {
    counted_clock idle_host;
    accel_config config = {.kind = ACCEL_USB, .cores = options->cores};
    memcpy(config.usb.serials, options->board_serials, sizeof config.usb.serials);
    if (found->is_virtual) {
        config.kind = ACCEL_MODEL;
        config.board =
            (virtual_board_config){options->board, options->board_mhz, clock_counted(&idle_host),
                                   .slots = options->board_slots};
    }
    position positions[BENCH_POSITIONS_MAX];
    for (int i = 0; i < bench_position_count; i++)
        positions[i] = bench_position(i);
    accel *device;
    status result = accel_open(&config, eval_weights_core(weights), &device, error);
    if (result != STATUS_OK)
        return result;
    for (int i = 0; i < found->row_count && result == STATUS_OK; i++) {
        workout_plan row = {plan->depths.values[i % plan->depths.count],
                            plan->busy.values[i / plan->depths.count], plan->jobs};
        result = workout_run(device, positions, bench_position_count, row, &found->rows[i], error);
    }
    accel_read_meter(device, &found->meter);
    found->slots = accel_slots(device);
    found->cores = found->slots / (found->is_virtual ? options->board_slots : ACCEL_SLOTS);
    accel_close(device);
    return result;
}

/* An emulated board is far slower than its host, so a virtual one like it plays in its place. */
static status measure_play(engine_options options, const eval_weights *weights, int64_t play_ms,
                           board_bench_report *found, error_message *error) {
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

int board_bench_count_boards(const board_bench_plan *plan) {
    return max_int(plan->links.count, 1) * max_int(plan->cores.count, 1) *
           max_int(plan->clocks_mhz.count, 1);
}

/* Takes the lowest digit of a board's number, in the base of this axis. */
static int take_value(const board_bench_axis *axis, int *board, int otherwise) {
    if (!axis->count)
        return otherwise;
    int value = axis->values[*board % axis->count];
    *board /= axis->count;
    return value;
}

status board_bench_run(const board_bench_plan *plan, int board, const eval_weights *weights,
                       board_bench_report *found, error_message *error) {
    engine_options options = plan->options;
    options.board_mhz = take_value(&plan->clocks_mhz, &board, options.board_mhz);
    options.cores = take_value(&plan->cores, &board, options.cores);
    options.board = (board_link)take_value(&plan->links, &board, (int)options.board);
    *found = (board_bench_report){.is_virtual = options.accelerator != ACCEL_USB,
                                  .row_count = plan->depths.count * max_int(plan->busy.count, 1)};
    status result = run_workouts(plan, &options, weights, found, error);
    return result == STATUS_OK ? measure_play(options, weights, plan->play_ms, found, error)
                               : result;
}
