/* The network of the core's evaluation, as rtl/core/core_network.sv computes it. */
#pragma once
#include "eval/core_weights.h"

/* Some neurons' sums. A wider vector than the processor's would be taken apart number by number. */
enum { CORE_NEURON_LANES = 32, CORE_NEURON_VECTORS = CORE_NEURONS / CORE_NEURON_LANES };
typedef uint8_t core_neurons __attribute__((vector_size(CORE_NEURON_LANES), aligned(1), may_alias));

/* One bucket's output weights, repeated for each neuron of a group: the mover's, then the other's.
 */
typedef struct {
    int16_t of[COLORS * CORE_NEURONS];
} core_outputs;

void core_network_spread(const core_weights *weights, int bucket, core_outputs *outputs);

/* From both sides' sums, in the same order. */
int core_network_weigh(const uint8_t *sums, const core_outputs *outputs);

/* In CORE_NETWORK_UNITS_PER_CP, for the mover. There is an input for each man. */
int core_network_run(const core_weights *weights, const uint16_t *inputs, int men);

/* Brings each neuron's weights within what the core's RAMs hold. They hold the change that a
 * castling rook makes as one weight, so that difference has the same limit. */
void core_network_confine(core_weights *weights);

/* Version 1 of the weights file had 16 neurons that gave their sums, if positive, in half
 * centipawns. This takes those from the start of `neurons`, and makes a network that is near them.
 */
enum { CORE_OLD_NEURONS = 16 };
void core_network_convert_old(core_weights *weights);
