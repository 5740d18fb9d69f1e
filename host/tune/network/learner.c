#include "tune/network/learner.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "base/huge_pages.h"
#include "base/random.h"

static const float MOMENTUM_DECAY = 0.9F, VARIANCE_DECAY = 0.999F, EPSILON = 1e-4F;
/* A zone's own weights decay faster: it sees few games, and would learn them by heart. */
static const float WEIGHT_DECAY = 0.05F, ZONE_DECAY = 0.5F;
static const float FIRST_SPREAD = 0.1F;
/* Keeps the numbers of a dead neuron from becoming denormal, which some processors are slow at. */
static const float TINY = 1e-15F;

enum {
    /* The rows of 32 men and the biases cannot overflow a 16-bit sum. */
    WIDE_WEIGHT_MAX = INT16_MAX / (NETWORK_MEN_MAX + 1),
    STATE_ARRAYS = 3,
};

typedef struct {
    float rate, kept; /* of a weight, after decay */
} stride;

static size_t shared_at(const learner *self, int input) {
    return self->gradient_count + learner_row_at(self->net->shape, input);
}

ALWAYS_INLINE float clamp_float(float value, float most) {
    value = value < most ? value : most;
    return value > -most ? value : -most;
}

ALWAYS_INLINE void descend(learner *self, size_t at, const float *restrict gradient, stride by) {
    float *restrict weights = self->weights + at;
    float *restrict momenta = self->momenta + at;
    float *restrict variances = self->variances + at;
    for (int i = 0, width = self->net->shape.width; i < width; i++) {
        float slope = gradient[i] + TINY;
        momenta[i] += (1 - MOMENTUM_DECAY) * (slope - momenta[i]);
        variances[i] += (1 - VARIANCE_DECAY) * (slope * slope - variances[i]);
        weights[i] = weights[i] * by.kept - by.rate * momenta[i] / (sqrtf(variances[i]) + EPSILON);
    }
}

/* Holds the row, with the `shared` one, within what the network can store, and stores it. */
ALWAYS_INLINE void round_row(learner *self, size_t at, const float *restrict shared, float one,
                             float most) {
    float *restrict weights = self->weights + at;
    int16_t *restrict rounded = self->net->rows + at;
    for (int i = 0, width = self->net->shape.width; i < width; i++) {
        float whole = weights[i] + shared[i];
        float held = clamp_float(whole, most / one);
        weights[i] += held - whole;
        rounded[i] = (int16_t)(int)(held * one + copysignf(0.5F, held));
    }
}

static const float no_row[NETWORK_WIDTH_MAX];

ALWAYS_INLINE void round_first_layer_row(learner *self, int row) {
    network_shape shape = self->net->shape;
    bool is_shared = shape.zones > 1 && row < network_bias_row(shape);
    round_row(self, learner_row_at(shape, row),
              is_shared ? self->weights + shared_at(self, row % NETWORK_INPUTS) : no_row,
              (float)network_one(shape), shape.weight_bits == 8 ? INT8_MAX : WIDE_WEIGHT_MAX);
}

ALWAYS_INLINE void round_last_rows(learner *self) {
    network_shape shape = self->net->shape;
    round_first_layer_row(self, network_bias_row(shape));
    for (size_t at = learner_output_at(shape, 0); at < learner_output_biases_at(shape);
         at += (size_t)shape.width)
        round_row(self, at, no_row, NETWORK_OUTPUT_ONE, NETWORK_OUTPUT_WEIGHT_MAX);
    float unit = (float)(network_one(shape) * network_one(shape) * NETWORK_OUTPUT_ONE);
    for (int i = 0; i < NETWORK_OUTPUTS; i++)
        self->net->output_biases[i] = (int32_t)clamp_float(
            self->weights[learner_output_biases_at(shape) + (size_t)i] * unit, INT32_MAX / 2.0F);
}

void learner_round(learner *self) {
    for (int row = 0; row < network_bias_row(self->net->shape); row++)
        round_first_layer_row(self, row);
    round_last_rows(self);
}

/* Moves one row, and adds its gradient to `total`. */
ALWAYS_INLINE void step_row(learner *self, size_t at, float *const *gradients, int count, stride by,
                            float *restrict total) {
    int width = self->net->shape.width;
    float *restrict first = gradients[0] + at;
    for (int k = 1; k < count; k++) {
        float *restrict other = gradients[k] + at;
        for (int i = 0; i < width; i++)
            first[i] += other[i];
        memset(other, 0, (size_t)width * sizeof *other);
    }
    descend(self, at, first, by);
    for (int i = 0; i < width; i++)
        total[i] += first[i];
    memset(first, 0, (size_t)width * sizeof *first);
}

WIDE_CLONES void learner_step(learner *self, float *const *gradients, int count, int part,
                              float rate) {
    network_shape shape = self->net->shape;
    float steps = (float)(self->steps + 1);
    stride by = {rate * sqrtf(1 - powf(VARIANCE_DECAY, steps)) / (1 - powf(MOMENTUM_DECAY, steps)),
                 1 - rate * WEIGHT_DECAY};
    stride in_zone = {by.rate, shape.zones > 1 ? 1 - rate * ZONE_DECAY : by.kept};
    _Alignas(64) float total[NETWORK_WIDTH_MAX] = {0};
    for (int input = NETWORK_INPUTS * part / count; input < NETWORK_INPUTS * (part + 1) / count;
         input++) {
        memset(total, 0, (size_t)shape.width * sizeof *total);
        for (int row = input; row < network_bias_row(shape); row += NETWORK_INPUTS)
            step_row(self, learner_row_at(shape, row), gradients, count, in_zone, total);
        if (shape.zones > 1)
            descend(self, shared_at(self, input), total, by);
        for (int row = input; row < network_bias_row(shape); row += NETWORK_INPUTS)
            round_first_layer_row(self, row);
    }
    if (part > 0)
        return;
    for (size_t at = learner_row_at(shape, network_bias_row(shape)); at < self->gradient_count;
         at += (size_t)shape.width)
        step_row(self, at, gradients, count, by, total);
    round_last_rows(self);
}

static void scatter(float *weights, size_t count, rng *random) {
    enum { STEPS = 1000 };
    for (size_t i = 0; i < count; i++)
        weights[i] = FIRST_SPREAD * (float)rng_between(random, -STEPS, STEPS) / STEPS;
}

bool learner_open(learner *self, network_shape shape, uint64_t seed) {
    size_t zone_count = learner_row_at(shape, NETWORK_INPUTS);
    *self = (learner){.net = network_create(shape),
                      .gradient_count = learner_output_biases_at(shape) + (size_t)shape.width};
    self->count = self->gradient_count + (shape.zones > 1 ? zone_count : 0);
    self->weights = huge_pages_alloc(STATE_ARRAYS * self->count * sizeof(float));
    if (!self->net || !self->weights)
        return false;
    self->momenta = self->weights + self->count;
    self->variances = self->momenta + self->count;
    rng random = {seed};
    scatter(self->weights + (shape.zones > 1 ? shared_at(self, 0) : 0), zone_count, &random);
    scatter(self->weights + learner_output_at(shape, 0),
            learner_output_biases_at(shape) - learner_output_at(shape, 0), &random);
    learner_round(self);
    return true;
}

void learner_close(learner *self) {
    network_destroy(self->net);
    huge_pages_free(self->weights, STATE_ARRAYS * self->count * sizeof(float));
}
