/* A network being trained. It keeps real-valued weights, but every position is scored by their
 * rounded form, with the arithmetic of play: so the error that it lowers is that of the file. */
#pragma once
#include <stddef.h>

#include "eval/network/network.h"

typedef struct {
    network *net;
    /* Rows as the network's: the first layer, its biases and the last layer. Then one that starts
     * with the output biases; and, with several zones, a row for each input that they all share,
     * so that a rare zone learns from the others. */
    size_t count, gradient_count; /* of numbers; the shared rows have no gradient of their own */
    float *weights, *momenta, *variances; /* in one block, in this order */
    int64_t steps;
} learner;

/* Small random weights. False when memory runs out; close it even then. */
bool learner_open(learner *self, network_shape shape, uint64_t seed);
void learner_close(learner *self);

/* Where things start, in `weights` and in a gradient. */
static inline size_t learner_row_at(network_shape shape, int row) {
    return (size_t)row * (size_t)shape.width;
}

static inline size_t learner_output_at(network_shape shape, int output) {
    return learner_row_at(shape, network_bias_row(shape) + 1 + output * COLORS);
}

static inline size_t learner_output_biases_at(network_shape shape) {
    return learner_output_at(shape, NETWORK_OUTPUTS);
}

/* One step of AdamW down the sum of `count` gradients, which it clears. Threads share the work:
 * each calls this with its own `part` of `count`. Then one adds to `steps`. */
void learner_step(learner *self, float *const *gradients, int count, int part, float rate);

/* Makes the network from the weights, as a step does. */
void learner_round(learner *self);
