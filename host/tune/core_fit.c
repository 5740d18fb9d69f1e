#include "tune/core_fit.h"

#include <math.h>
#include <stddef.h>
#include <stdlib.h>
#include <string.h>

#include "base/util.h"
#include "eval/core_network.h"

enum { BATCH_SAMPLES = 4096, ENTRIES = CORE_TABLES * CORE_TABLE_ENTRIES, LINKS_PER_ENTRY_MAX = 9 };
enum { NEURON_START = 4, KING_START = 5, OUTPUT_START = 48 };

static const float STEP_CP = 1.0F, NEURON_STEP = 0.2F, OUTPUT_STEP = 0.4F, SCALE_STEP = 0.3F;
/* The tables learn first. While errors are large, the network would only switch neurons off. */
static const float NETWORK_WARM_UP = 0.1F;
/* From then on it is run with rounded weights, as the core will, and learns to live with them. */
static const float ROUNDING_FROM = 0.5F;
static const float MOMENTUM = 0.9F, VARIANCE_DECAY = 0.995F;
/* Keeps a weight that few positions use from taking full steps on their say. */
static const float GRADIENT_FLOOR = 20.0F;
static const float HALF_WEIGHT_LEAD_CP = 300.0F;
/* A larger miss is mostly a tactic that the search will find, and teaches no more. */
static const float LESSON_MAX_CP = 60.0F;
/* A sum that strays this near to wrapping round is pulled back, with this gradient. */
static const float STRAY_MARGIN = 16.0F, STRAY_PULL = 100.0F;

typedef float lanes __attribute__((vector_size(CORE_GROUP_NEURONS * sizeof(float)), aligned(4)));
enum { GROUPS = CORE_NEURON_GROUPS, NEURON_WEIGHTS = CORE_INPUTS * CORE_NEURONS };
enum { OUTPUT_WEIGHTS = CORE_BUCKETS * COLORS * GROUPS };

/* In the units of core_weights. The tables follow from the weights. */
typedef struct {
    float weights[CORE_WEIGHT_COUNT][2];
    lanes neurons[CORE_INPUTS][GROUPS];
    float outputs[CORE_BUCKETS][COLORS][GROUPS];
    float scale[CORE_TABLE_ENTRIES];
    float tables[ENTRIES][2];
} parameters;

typedef struct {
    parameters value, gradient, mean, variance;
    lanes neurons[CORE_INPUTS][GROUPS]; /* as they are run */
    core_weights rounded;
    int link_count;
    struct {
        int16_t entry, weight, count;
    } links[ENTRIES * LINKS_PER_ENTRY_MAX];
    uint16_t turned[CORE_INPUTS];
} fitter;

ALWAYS_INLINE void widen(const int8_t *bytes, float *values, int count) {
    for (int i = 0; i < count; i++)
        values[i] = bytes[i];
}

ALWAYS_INLINE void narrow(const float *values, int8_t *bytes, int count) {
    for (int i = 0; i < count; i++)
        bytes[i] = (int8_t)rintf(values[i]);
}

static fitter *fitter_create(const core_weights *start) {
    fitter *fit = calloc(1, sizeof *fit);
    if (!fit)
        return NULL;
    for (int entry = 0; entry < ENTRIES; entry++) {
        core_features features;
        core_table_features(entry / CORE_TABLE_ENTRIES, entry % CORE_TABLE_ENTRIES, &features);
        for (int i = 0; i < features.length; i++) {
            fit->links[fit->link_count].entry = (int16_t)entry;
            fit->links[fit->link_count].weight = features.items[i].index;
            fit->links[fit->link_count++].count = features.items[i].count;
        }
    }
    for (int i = 0; i < CORE_WEIGHT_COUNT; i++) {
        fit->value.weights[i][0] = start->weight[i].mg;
        fit->value.weights[i][1] = start->weight[i].eg;
    }
    for (int input = 0; input < CORE_INPUTS; input++)
        fit->turned[input] = (uint16_t)core_input_turned(input);
    widen((const int8_t *)start->neurons, (float *)fit->value.neurons, NEURON_WEIGHTS);
    widen((const int8_t *)start->outputs, (float *)fit->value.outputs, OUTPUT_WEIGHTS);
    widen(start->scale, fit->value.scale, CORE_TABLE_ENTRIES);
    return fit;
}

static void fill_tables(fitter *fit) {
    memset(fit->value.tables, 0, sizeof fit->value.tables);
    for (int i = 0; i < fit->link_count; i++)
        for (int half = 0; half < 2; half++)
            fit->value.tables[fit->links[i].entry][half] +=
                fit->value.weights[fit->links[i].weight][half] * (float)fit->links[i].count;
}

CPU_CLONES static void fill_neurons(fitter *fit, bool rounds) {
    if (!rounds) {
        memcpy(fit->neurons, fit->value.neurons, sizeof fit->neurons);
        return;
    }
    narrow((const float *)fit->value.neurons, (int8_t *)fit->rounded.neurons, NEURON_WEIGHTS);
    core_network_confine(&fit->rounded);
    widen((const int8_t *)fit->rounded.neurons, (float *)fit->neurons, NEURON_WEIGHTS);
}

ALWAYS_INLINE float confined(float value, float limit) {
    return value > limit ? limit : value < -limit ? -limit : value;
}

static float importance(const core_sample *sample) {
    float lead = (float)sample->host_cp / HALF_WEIGHT_LEAD_CP;
    return 1 / (1 + lead * lead);
}

/* The table entries that a sample reads, with 1 for the mover's and -1 for the others. */
ALWAYS_INLINE int list_entries(const fitter *fit, const core_sample *sample, int *entries,
                               float *signs) {
    int count = 0;
    for (; count < sample->input_count; count++) {
        entries[count] = min_int(sample->inputs[count], fit->turned[sample->inputs[count]]);
        signs[count] = (float)(2 * (entries[count] == sample->inputs[count]) - 1);
    }
    for (int side = 0; side < COLORS; side++) {
        for (int table = CORE_TABLE_PAWNS; table < CORE_TABLES; table++) {
            entries[count] = table * CORE_TABLE_ENTRIES + sample->addresses[side][table];
            signs[count++] = side ? -1.0F : 1.0F;
        }
    }
    return count;
}

/* 1 in each lane in which the comparison holds. */
#define WHERE(comparison) (-__builtin_convertvector(comparison, lanes))

/* What one side's neurons make of a sample. */
typedef struct {
    lanes sums[GROUPS];
    float squares[GROUPS];
} network_side;

ALWAYS_INLINE int input_for(const fitter *fit, const core_sample *sample, int side, int i) {
    return side ? fit->turned[sample->inputs[i]] : sample->inputs[i];
}

/* Returns its output, in centipawns. */
ALWAYS_INLINE float run_side(const fitter *fit, const core_sample *sample, int side,
                             network_side *run) {
    lanes sums[GROUPS] = {0};
    for (int i = 0; i < sample->input_count; i++) {
#pragma GCC unroll 8
        for (int group = 0; group < GROUPS; group++)
            sums[group] += fit->neurons[input_for(fit, sample, side, i)][group];
    }
    float output = 0;
    for (int group = 0; group < GROUPS; group++) {
        lanes sum = run->sums[group] = sums[group];
        lanes level = sum * WHERE(sum > 0) + (CORE_NEURON_ON - sum) * WHERE(sum > CORE_NEURON_ON);
        /* The core rounds each square down. */
        lanes square = level * level / CORE_SQUARE_UNIT - WHERE(sum > 4) * 0.4F;
        float total = 0;
        for (int lane = 0; lane < CORE_GROUP_NEURONS; lane++)
            total += square[lane];
        run->squares[group] = total;
        output += total * fit->value.outputs[core_bucket(sample->input_count)][side][group];
    }
    return output / CORE_NETWORK_UNITS_PER_CP;
}

ALWAYS_INLINE void teach_side(fitter *fit, const core_sample *sample, int side,
                              const network_side *run, float pull) {
    int bucket = core_bucket(sample->input_count);
    pull /= CORE_NETWORK_UNITS_PER_CP;
    lanes slopes[GROUPS];
    for (int group = 0; group < GROUPS; group++) {
        lanes sum = run->sums[group];
        fit->gradient.outputs[bucket][side][group] += pull * run->squares[group];
        slopes[group] =
            sum * WHERE((sum > 0) & (sum < CORE_NEURON_ON)) *
                (pull * fit->value.outputs[bucket][side][group] * 2 / CORE_SQUARE_UNIT) +
            STRAY_PULL * (WHERE(sum > CORE_NEURON_LIMIT - STRAY_MARGIN) -
                          WHERE(sum < CORE_NEURON_LIMIT - 256 + STRAY_MARGIN));
    }
    for (int i = 0; i < sample->input_count; i++) {
        lanes *row = fit->gradient.neurons[input_for(fit, sample, side, i)];
#pragma GCC unroll 8
        for (int group = 0; group < GROUPS; group++)
            row[group] += slopes[group];
    }
}

/* Returns the core's evaluation less the host's, and adds to the gradient of Huber's loss. */
CPU_CLONES static float learn(fitter *fit, const core_sample *sample) {
    int entries[CORE_SAMPLE_INPUTS + COLORS * CORE_TABLES];
    float signs[COUNT_OF(entries)];
    int count = list_entries(fit, sample, entries, signs);
    float middle = (float)sample->phase / CORE_PHASE_MAX;
    float sums[2] = {0, 0};
    for (int i = 0; i < count; i++)
        for (int half = 0; half < 2; half++)
            sums[half] += signs[i] * fit->value.tables[entries[i]][half];

    network_side own, enemy;
    float lead = sums[0] * middle + sums[1] * (1 - middle) + run_side(fit, sample, 0, &own) +
                 run_side(fit, sample, 1, &enemy);
    int scale_address = sample->scale_addresses[lead < 0];
    float scale = 1 + fit->value.scale[scale_address] / CORE_SCALE_ONE;
    float miss = lead * scale - (float)sample->host_cp;

    float lesson = confined(miss, LESSON_MAX_CP) * importance(sample);
    fit->gradient.scale[scale_address] += lesson * lead / CORE_SCALE_ONE;
    float pull = lesson * scale;
    for (int i = 0; i < count; i++) {
        fit->gradient.tables[entries[i]][0] += signs[i] * pull * middle;
        fit->gradient.tables[entries[i]][1] += signs[i] * pull * (1 - middle);
    }
    teach_side(fit, sample, 0, &own, pull);
    teach_side(fit, sample, 1, &enemy, pull);
    return miss;
}

/* Adam's step for `count` parameters, from this offset in them. */
CPU_CLONES static void descend(fitter *fit, size_t offset, int count, float step, float limit) {
    float *restrict values = (float *)((char *)&fit->value + offset);
    const float *restrict gradients = (const float *)((char *)&fit->gradient + offset);
    float *restrict means = (float *)((char *)&fit->mean + offset);
    float *restrict variances = (float *)((char *)&fit->variance + offset);
    for (int i = 0; i < count; i++) {
        /* The tiny terms keep an unused parameter's averages from sinking into slow subnormals. */
        means[i] = means[i] * MOMENTUM + gradients[i] * (1 - MOMENTUM) + 1e-12F;
        variances[i] = variances[i] * VARIANCE_DECAY +
                       gradients[i] * gradients[i] * (1 - VARIANCE_DECAY) + 1e-12F;
        values[i] =
            confined(values[i] - step * means[i] / (sqrtf(variances[i]) + GRADIENT_FLOOR), limit);
    }
}

static void take_step(fitter *fit, const core_fit_options *options, float done) {
    float rate = 1 - done;
    float network_rate = rate * fminf(done / NETWORK_WARM_UP, 1);
    for (int i = 0; i < fit->link_count; i++)
        for (int half = 0; half < 2; half++)
            fit->gradient.weights[fit->links[i].weight][half] +=
                fit->gradient.tables[fit->links[i].entry][half] * (float)fit->links[i].count;
    /* The attack terms come last. */
    int fitted = options->no_attack_terms ? CORE_KNIGHTS : CORE_WEIGHT_COUNT;
    descend(fit, offsetof(parameters, weights), 2 * fitted, rate * STEP_CP, CORE_WEIGHT_MAX);
    descend(fit, offsetof(parameters, scale), CORE_TABLE_ENTRIES, rate * SCALE_STEP, INT8_MAX);
    if (!options->no_network) {
        descend(fit, offsetof(parameters, neurons), NEURON_WEIGHTS, network_rate * NEURON_STEP,
                CORE_NEURON_WEIGHT_MAX + 0.4F);
        descend(fit, offsetof(parameters, outputs), OUTPUT_WEIGHTS, network_rate * OUTPUT_STEP,
                INT8_MAX);
    }
    memset(&fit->gradient, 0, sizeof fit->gradient);
}

static void shuffle(core_samples *samples, rng *random) {
    for (int64_t i = samples->count - 1; i > 0; i--) {
        core_sample *other = &samples->items[rng_next(random) % (uint64_t)(i + 1)];
        core_sample moved = *other;
        *other = samples->items[i];
        samples->items[i] = moved;
    }
}

/* With no options it only measures. Returns the error, as core_fit_error does. */
static double run_epoch(fitter *fit, const core_samples *samples, const core_fit_options *options,
                        int epoch) {
    double squares = 0;
    double total = 0;
    for (int64_t i = 0; i < samples->count; i++) {
        double done =
            options ? (epoch + (double)i / (double)samples->count) / (double)options->epochs : 1;
        if (i % BATCH_SAMPLES == 0) {
            fill_tables(fit);
            fill_neurons(fit, done >= ROUNDING_FROM);
        }
        float miss = learn(fit, &samples->items[i]);
        squares += miss * miss * importance(&samples->items[i]);
        total += importance(&samples->items[i]);
        if (options && ((i + 1) % BATCH_SAMPLES == 0 || i + 1 == samples->count))
            take_step(fit, options, (float)done);
    }
    return sqrt(squares / total);
}

static void write_weights(const fitter *fit, core_weights *weights) {
    for (int i = 0; i < CORE_WEIGHT_COUNT; i++)
        weights->weight[i] = (core_weight){(int16_t)lrintf(fit->value.weights[i][0]),
                                           (int16_t)lrintf(fit->value.weights[i][1])};
    narrow((const float *)fit->value.neurons, (int8_t *)weights->neurons, NEURON_WEIGHTS);
    narrow((const float *)fit->value.outputs, (int8_t *)weights->outputs, OUTPUT_WEIGHTS);
    narrow(fit->value.scale, weights->scale, CORE_TABLE_ENTRIES);
    core_network_confine(weights);
}

/* The own king's weights stand in for biases. Half of the groups count against their side. */
static void start_network(core_weights *weights, rng *random) {
    for (int input = 0; input < CORE_INPUTS; input++)
        for (int neuron = 0; neuron < CORE_NEURONS; neuron++)
            weights->neurons[input][neuron] =
                (int8_t)(rng_between(random, -NEURON_START, NEURON_START) +
                         (input / SQUARES == KING) * KING_START);
    for (int bucket = 0; bucket < CORE_BUCKETS; bucket++)
        for (int side = 0; side < COLORS; side++)
            for (int group = 0; group < GROUPS; group++)
                weights->outputs[bucket][side][group] =
                    (group + side) % 2 ? OUTPUT_START : -OUTPUT_START;
}

bool core_fit(core_samples *samples, const core_fit_options *options, core_weights *weights) {
    rng random = {(uint64_t)options->seed};
    *weights = core_weights_plain;
    if (!options->no_network)
        start_network(weights, &random);
    fitter *fit = fitter_create(weights);
    if (!fit)
        return false;
    shuffle(samples, &random);
    for (int epoch = 0; epoch < options->epochs; epoch++)
        options->on_epoch(options->context, epoch + 1, run_epoch(fit, samples, options, epoch));
    write_weights(fit, weights);
    free(fit);
    return true;
}

double core_fit_error(const core_samples *samples, const core_weights *weights) {
    fitter *fit = fitter_create(weights);
    double error = fit ? run_epoch(fit, samples, NULL, 0) : NAN;
    free(fit);
    return error;
}
