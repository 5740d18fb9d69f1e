/* A position reduced to the weights that it uses, and the evaluation as a smooth function of those
 * weights: the formula of eval/trace.h without its rounding, and its gradient. */
#pragma once
#include "eval/weights.h"

/* Middlegame, endgame. */
typedef float real_pair __attribute__((vector_size(2 * sizeof(float))));

/* The sums that a position's weights go into. */
enum {
    SUM_LINEAR,
    SUM_DANGER,                        /* by colour */
    SUM_DRAWISH = SUM_DANGER + COLORS, /* by colour */
    SUM_CORE = SUM_DRAWISH + COLORS,
    SUMS,
};

enum { SAMPLE_MAX_FEATURES = TRACE_MAX_USES + CORE_FEATURES_MAX };

typedef struct {
    uint16_t pair;
    int16_t count;
} feature;

typedef struct {
    uint16_t sum_end[SUMS]; /* features are grouped by sum; the last end is their number */
    uint8_t phase, core_phase;
} sample;

/* Scratch space, reused between positions. */
typedef struct {
    host_weights any_weights;
    uint8_t first_sum[HOST_PAIRS];
    int16_t totals[SUM_CORE][HOST_PAIRS];
} sample_extractor;

void sample_extractor_init(sample_extractor *extractor);

/* Writes at most SAMPLE_MAX_FEATURES. What White and Black both use cancels and is left out. */
sample sample_extract(sample_extractor *extractor, const position *pos, feature *features);

typedef struct {
    float host_cp, core_cp; /* for White */
    real_pair slope[SUMS];  /* of host_cp, or core_cp, by each sum */
} sample_value;

/* `weights` and `gradient` have WEIGHT_PAIRS entries. */
sample_value sample_evaluate(const sample *item, const feature *features, const real_pair *weights);

/* Adds the gradient of host_factor * host_cp + core_factor * core_cp. */
void sample_add_gradient(const sample *item, const feature *features, const sample_value *value,
                         float host_factor, float core_factor, real_pair *gradient);

void real_pairs_from_weights(const eval_weights *weights, real_pair *pairs);
void real_pairs_to_weights(const real_pair *pairs, eval_weights *weights);
