#include "tune/core_fit.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "base/util.h"

enum { BATCH_SAMPLES = 4096, ENTRIES = CORE_TABLES * CORE_TABLE_ENTRIES, LINKS_PER_ENTRY_MAX = 9 };

static const float STEP_CP = 1.0F, NETWORK_STEP_CP = 0.3F, SCALE_STEP = 0.3F;
static const float NETWORK_START_CP = 4.0F;
/* The tables learn first. While errors are large, the network would only switch neurons off. */
static const float NETWORK_WARM_UP = 0.2F;
static const float MOMENTUM = 0.9F, VARIANCE_DECAY = 0.999F;
/* Keeps a weight that few positions use from taking full steps on their say. */
static const float GRADIENT_FLOOR = 20.0F;
static const float HALF_WEIGHT_LEAD_CP = 300.0F;
static const float NETWORK_MAX_CP = (float)CORE_NETWORK_WEIGHT_MAX / CORE_NETWORK_UNITS_PER_CP;

typedef float lanes __attribute__((vector_size(32), aligned(4)));
enum { LANES = 8, GROUPS = CORE_NEURONS / LANES };

/* In centipawns. The tables follow from the weights. */
typedef struct {
    float weights[CORE_WEIGHT_COUNT][2];
    lanes network[CORE_INPUTS][GROUPS];
    float scale[CORE_TABLE_ENTRIES];
    float tables[ENTRIES][2];
} parameters;

typedef struct {
    parameters value, gradient, mean, variance;
    int link_count;
    struct {
        int16_t entry, weight, count;
    } links[ENTRIES * LINKS_PER_ENTRY_MAX];
    uint16_t turned[CORE_INPUTS];
} fitter;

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
    for (int input = 0; input < CORE_INPUTS; input++) {
        fit->turned[input] = (uint16_t)core_input_turned(input);
        for (int neuron = 0; neuron < CORE_NEURONS; neuron++)
            fit->value.network[input][neuron / LANES][neuron % LANES] =
                (float)start->network[input][neuron] / CORE_NETWORK_UNITS_PER_CP;
    }
    for (int i = 0; i < CORE_TABLE_ENTRIES; i++)
        fit->value.scale[i] = start->scale[i];
    return fit;
}

static void fill_tables(fitter *fit) {
    memset(fit->value.tables, 0, sizeof fit->value.tables);
    for (int i = 0; i < fit->link_count; i++)
        for (int half = 0; half < 2; half++)
            fit->value.tables[fit->links[i].entry][half] +=
                fit->value.weights[fit->links[i].weight][half] * (float)fit->links[i].count;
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

/* Returns the core's evaluation less the host's, and adds to the gradient of its square. */
CPU_CLONES static float learn(fitter *fit, const core_sample *sample) {
    int entries[CORE_SAMPLE_INPUTS + COLORS * CORE_TABLES];
    float signs[COUNT_OF(entries)];
    int count = list_entries(fit, sample, entries, signs);
    float middle = (float)sample->phase / CORE_PHASE_MAX;
    float sums[2] = {0, 0};
    for (int i = 0; i < count; i++)
        for (int half = 0; half < 2; half++)
            sums[half] += signs[i] * fit->value.tables[entries[i]][half];

    lanes own[GROUPS] = {0};
    lanes enemy[GROUPS] = {0};
    for (int i = 0; i < sample->input_count; i++) {
#pragma GCC unroll 8
        for (int group = 0; group < GROUPS; group++) {
            own[group] += fit->value.network[sample->inputs[i]][group];
            enemy[group] += fit->value.network[fit->turned[sample->inputs[i]]][group];
        }
    }
    /* From here on each lane holds the slope of the output by its sum: a true comparison is -1. */
    lanes outputs = {0};
    for (int group = 0; group < GROUPS; group++) {
        lanes own_slope = -__builtin_convertvector(own[group] > 0, lanes);
        lanes enemy_slope = __builtin_convertvector(enemy[group] > 0, lanes);
        outputs += own[group] * own_slope + enemy[group] * enemy_slope;
        own[group] = own_slope;
        enemy[group] = enemy_slope;
    }
    float lead = sums[0] * middle + sums[1] * (1 - middle);
    for (int lane = 0; lane < LANES; lane++)
        lead += outputs[lane];
    int scale_address = sample->scale_addresses[lead < 0];
    float scale = 1 + fit->value.scale[scale_address] / CORE_SCALE_ONE;
    float miss = lead * scale - (float)sample->host_cp;

    fit->gradient.scale[scale_address] += miss * importance(sample) * lead / CORE_SCALE_ONE;
    float pull = miss * importance(sample) * scale;
    for (int i = 0; i < count; i++) {
        fit->gradient.tables[entries[i]][0] += signs[i] * pull * middle;
        fit->gradient.tables[entries[i]][1] += signs[i] * pull * (1 - middle);
    }
    for (int i = 0; i < sample->input_count; i++) {
        lanes *seen = fit->gradient.network[sample->inputs[i]];
        lanes *turned = fit->gradient.network[fit->turned[sample->inputs[i]]];
#pragma GCC unroll 8
        for (int group = 0; group < GROUPS; group++) {
            seen[group] += own[group] * pull;
            turned[group] += enemy[group] * pull;
        }
    }
    return miss;
}

/* Adam's step for one parameter. */
ALWAYS_INLINE float descend(float value, float gradient, float *mean, float *variance, float step,
                            float limit) {
    /* The tiny term keeps an unused parameter's averages from sinking into slow subnormals. */
    *mean = *mean * MOMENTUM + gradient * (1 - MOMENTUM) + 1e-12F;
    *variance = *variance * VARIANCE_DECAY + gradient * gradient * (1 - VARIANCE_DECAY);
    value -= step * *mean / (sqrtf(*variance) + GRADIENT_FLOOR);
    return value > limit ? limit : value < -limit ? -limit : value;
}

static bool is_attack_term(int weight) {
    return weight >= CORE_KNIGHTS;
}

CPU_CLONES static void take_step(fitter *fit, const core_fit_options *options, float done) {
    float rate = 1 - done;
    float network_rate = rate * fminf(done / NETWORK_WARM_UP, 1);
    for (int i = 0; i < fit->link_count; i++)
        for (int half = 0; half < 2; half++)
            fit->gradient.weights[fit->links[i].weight][half] +=
                fit->gradient.tables[fit->links[i].entry][half] * (float)fit->links[i].count;
    for (int i = 0; i < CORE_WEIGHT_COUNT; i++)
        for (int half = 0; half < 2 && !(options->no_attack_terms && is_attack_term(i)); half++)
            fit->value.weights[i][half] =
                descend(fit->value.weights[i][half], fit->gradient.weights[i][half],
                        &fit->mean.weights[i][half], &fit->variance.weights[i][half],
                        rate * STEP_CP, CORE_WEIGHT_MAX);
    float *values = (float *)fit->value.network;
    const float *gradients = (const float *)fit->gradient.network;
    float *means = (float *)fit->mean.network;
    float *variances = (float *)fit->variance.network;
    for (int i = 0; i < CORE_INPUTS * CORE_NEURONS && !options->no_network; i++)
        values[i] = descend(values[i], gradients[i], &means[i], &variances[i],
                            network_rate * NETWORK_STEP_CP, NETWORK_MAX_CP);
    for (int i = 0; i < CORE_TABLE_ENTRIES; i++)
        fit->value.scale[i] =
            descend(fit->value.scale[i], fit->gradient.scale[i], &fit->mean.scale[i],
                    &fit->variance.scale[i], rate * SCALE_STEP, INT8_MAX);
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
        if (i % BATCH_SAMPLES == 0)
            fill_tables(fit);
        float miss = learn(fit, &samples->items[i]);
        squares += miss * miss * importance(&samples->items[i]);
        total += importance(&samples->items[i]);
        if (options && ((i + 1) % BATCH_SAMPLES == 0 || i + 1 == samples->count)) {
            double done = (epoch + (double)i / (double)samples->count) / (double)options->epochs;
            take_step(fit, options, (float)done);
        }
    }
    return sqrt(squares / total);
}

static void write_weights(const fitter *fit, core_weights *weights) {
    for (int i = 0; i < CORE_TABLE_ENTRIES; i++)
        weights->scale[i] = (int8_t)lrintf(fit->value.scale[i]);
    for (int i = 0; i < CORE_WEIGHT_COUNT; i++)
        weights->weight[i] = (core_weight){(int16_t)lrintf(fit->value.weights[i][0]),
                                           (int16_t)lrintf(fit->value.weights[i][1])};
    for (int input = 0; input < CORE_INPUTS; input++)
        for (int neuron = 0; neuron < CORE_NEURONS; neuron++)
            weights->network[input][neuron] =
                (int8_t)lrintf(fit->value.network[input][neuron / LANES][neuron % LANES] *
                               CORE_NETWORK_UNITS_PER_CP);
}

bool core_fit(core_samples *samples, const core_fit_options *options, core_weights *weights) {
    rng random = {(uint64_t)options->seed};
    int spread = options->no_network ? 0 : (int)(NETWORK_START_CP * CORE_NETWORK_UNITS_PER_CP);
    *weights = core_weights_plain;
    for (int input = 0; input < CORE_INPUTS; input++)
        for (int neuron = 0; neuron < CORE_NEURONS; neuron++)
            weights->network[input][neuron] = (int8_t)rng_between(&random, -spread, spread);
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
