#include "eval/core_network.h"

#include <stdlib.h>
#include <string.h>

#include "base/util.h"

void core_network_spread(const core_weights *weights, int bucket, core_outputs *outputs) {
    const int8_t *by_group = (const int8_t *)weights->outputs[bucket];
    for (int group = 0; group < COLORS * CORE_NEURON_GROUPS; group++)
        for (int i = 0; i < CORE_GROUP_NEURONS; i++)
            outputs->of[group * CORE_GROUP_NEURONS + i] = (int16_t)by_group[group];
}

CPU_CLONES int core_network_weigh(const uint8_t *sums, const core_outputs *outputs) {
    int total = 0;
    for (int i = 0; i < COLORS * CORE_NEURONS; i++) {
        uint8_t level = sums[i] < CORE_NEURON_ON ? sums[i] : CORE_NEURON_ON;
        level = sums[i] < CORE_NEURON_LIMIT ? level : 0;
        total += (int16_t)((uint16_t)(level * level) / CORE_SQUARE_UNIT) * outputs->of[i];
    }
    return total;
}

ALWAYS_INLINE void add_row(core_neurons *sums, const int8_t *row) {
#pragma GCC unroll 2
    for (int i = 0; i < CORE_NEURON_VECTORS; i++)
        sums[i] += ((const core_neurons *)row)[i];
}

CPU_CLONES int core_network_run(const core_weights *weights, const uint16_t *inputs, int men) {
    core_neurons sums[COLORS][CORE_NEURON_VECTORS] = {0};
    for (int i = 0; i < men; i++) {
        add_row(sums[0], weights->neurons[inputs[i]]);
        add_row(sums[1], weights->neurons[core_input_turned(inputs[i])]);
    }
    core_outputs outputs;
    core_network_spread(weights, core_bucket(men), &outputs);
    return core_network_weigh((const uint8_t *)sums, &outputs);
}

static void confine_row(int8_t *row, const int8_t *centre) {
    for (int i = 0; i < CORE_NEURONS; i++)
        row[i] = (int8_t)clamp_int(row[i], centre[i] - CORE_NEURON_WEIGHT_MAX,
                                   centre[i] + CORE_NEURON_WEIGHT_MAX);
}

void core_network_confine(core_weights *weights) {
    static const int8_t zeros[CORE_NEURONS];
    for (int input = 0; input < CORE_INPUTS; input++)
        confine_row(weights->neurons[input], zeros);
    for (int is_short = 0; is_short < 2; is_short++) {
        int from = core_input(false, ROOK, is_short ? H1 : A1);
        int to = core_input(false, ROOK, is_short ? F1 : D1);
        confine_row(weights->neurons[from], weights->neurons[to]);
        confine_row(weights->neurons[core_input_turned(from)],
                    weights->neurons[core_input_turned(to)]);
    }
}

/* (s + d)^2 - (s - d)^2 is 4ds, and neither square counts below zero, so two neurons make a ramp.
 * s is the old sum over STEP, and each king's weight adds half of d. An old neuron gets two ramps,
 * whose weights round differently. */
void core_network_convert_old(core_weights *weights) {
    enum { STEP = 9, SHIFT = 3, RAMPS = 2 };
    enum { OUTPUT = CORE_SQUARE_UNIT * CORE_NETWORK_UNITS_PER_CP * STEP / (2 * RAMPS * 8 * SHIFT) };
    int8_t old[CORE_INPUTS][CORE_OLD_NEURONS];
    memcpy(old, weights->neurons, sizeof old);
    for (int neuron = 0; neuron < CORE_NEURONS; neuron++) {
        int sign = neuron < CORE_NEURONS / 2 ? 1 : -1, ramp = neuron / CORE_OLD_NEURONS % RAMPS;
        for (int input = 0; input < CORE_INPUTS; input++) {
            int value = (int)old[input][neuron % CORE_OLD_NEURONS];
            int rounded = (abs(value) + (2 * ramp + 1) * STEP / (2 * RAMPS)) / STEP;
            bool is_king = input / SQUARES % PIECE_TYPES == KING;
            weights->neurons[input][neuron] =
                (int8_t)((value < 0 ? -rounded : rounded) + is_king * sign * SHIFT);
        }
        for (int bucket = 0; bucket < CORE_BUCKETS; bucket++) {
            weights->outputs[bucket][0][neuron / CORE_GROUP_NEURONS] = (int8_t)(sign * OUTPUT);
            weights->outputs[bucket][1][neuron / CORE_GROUP_NEURONS] = (int8_t)(-sign * OUTPUT);
        }
    }
}
