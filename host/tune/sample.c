#include "tune/sample.h"

#include <math.h>
#include <string.h>

void sample_extractor_init(sample_extractor *extractor) {
    memset(extractor, 0, sizeof *extractor);
    for (int pair = 0; pair < HOST_PAIRS; pair++) {
        eval_term term = weights_term(pair);
        if (term == TERM_KING_DANGER) {
            extractor->first_sum[pair] = SUM_DANGER;
        } else if (term == TERM_DRAWISH) {
            extractor->first_sum[pair] = SUM_DRAWISH;
        }
    }
}

sample sample_extract(sample_extractor *extractor, const position *pos, feature *features) {
    eval_trace trace;
    eval_trace_position(&extractor->any_weights, pos, &trace);
    uint16_t pairs[SUM_CORE][TRACE_MAX_USES];
    int pair_counts[SUM_CORE] = {0};
    for (int index = 0; index < trace.use_count; index++) {
        weight_use use = trace.uses[index];
        bool linear = extractor->first_sum[use.pair] == SUM_LINEAR;
        int sum = linear ? SUM_LINEAR : extractor->first_sum[use.pair] + use.color;
        int16_t *total = &extractor->totals[sum][use.pair];
        *total = (int16_t)(*total + (linear && use.color == BLACK ? -use.count : use.count));
        pairs[sum][pair_counts[sum]++] = use.pair;
    }

    sample item = {.phase = (uint8_t)trace.phase};
    uint16_t length = 0;
    for (int sum = 0; sum < SUM_CORE; sum++) {
        for (int index = 0; index < pair_counts[sum]; index++) {
            // NOLINTNEXTLINE(clang-analyzer-core.uninitialized.ArraySubscript): counted as written
            int16_t *total = &extractor->totals[sum][pairs[sum][index]];
            features[length] = (feature){pairs[sum][index], *total};
            length += *total != 0;
            *total = 0;
        }
        item.sum_end[sum] = length;
    }

    core_features core;
    core_eval_features(pos, &core);
    for (int index = 0; index < core.length; index++) {
        int count = pos->side == WHITE ? core.items[index].count : -core.items[index].count;
        features[length++] =
            (feature){(uint16_t)(HOST_PAIRS + core.items[index].index), (int16_t)count};
    }
    item.sum_end[SUM_CORE] = length;
    item.core_phase = (uint8_t)core.phase;
    return item;
}

/* Two running sums, because each addition waits for the one before. */
static real_pair sum_features(const feature *next, const feature *end, const real_pair *weights) {
    real_pair even = {0, 0};
    real_pair odd = {0, 0};
    for (; end - next >= 2; next += 2) {
        even += weights[next[0].pair] * (float)next[0].count;
        odd += weights[next[1].pair] * (float)next[1].count;
    }
    if (next < end) {
        even += weights[next->pair] * (float)next->count;
    }
    return even + odd;
}

static real_pair taper_shares(int phase, int phase_max) {
    float middle = (float)phase / (float)phase_max;
    return (real_pair){middle, 1 - middle};
}

static float dot(real_pair a, real_pair b) {
    return a[0] * b[0] + a[1] * b[1];
}

static float clamp_real(float value, float high) {
    if (value < 0) {
        return 0;
    }
    return value > high ? high : value;
}

sample_value sample_evaluate(const sample *item, const feature *features,
                             const real_pair *weights) {
    real_pair sums[SUMS];
    for (int sum = 0, first = 0; sum < SUMS; first = item->sum_end[sum++]) {
        sums[sum] = sum_features(features + first, features + item->sum_end[sum], weights);
    }
    sample_value value = {0};
    real_pair shares = taper_shares(item->phase, PHASE_MAX);
    real_pair total = sums[SUM_LINEAR];
    for (int color = WHITE; color < COLORS; color++) {
        float sign = color == WHITE ? -1 : 1;
        float middle = clamp_real(sums[SUM_DANGER + color][0], DANGER_MAX);
        float end = sums[SUM_DANGER + color][1];
        total += sign * (real_pair){middle * middle / DANGER_DIVISOR, end / DANGER_END_DIVISOR};
        float steepness = middle < DANGER_MAX ? 2 * middle / DANGER_DIVISOR : 0;
        value.slope[SUM_DANGER + color] = sign * (real_pair){steepness, 1.0F / DANGER_END_DIVISOR};
    }
    float lead = dot(total, shares);
    int drawish = SUM_DRAWISH + (lead < 0 ? BLACK : WHITE);
    float scale = clamp_real(SCALE_ONE + dot(sums[drawish], shares), SCALE_MAX);
    value.host_cp = lead * scale / SCALE_ONE;
    value.slope[SUM_LINEAR] = shares * (scale / SCALE_ONE);
    value.slope[SUM_DANGER + WHITE] *= value.slope[SUM_LINEAR];
    value.slope[SUM_DANGER + BLACK] *= value.slope[SUM_LINEAR];
    if (scale > 0 && scale < SCALE_MAX) {
        value.slope[drawish] = shares * (lead / SCALE_ONE);
    }
    value.slope[SUM_CORE] = taper_shares(item->core_phase, CORE_PHASE_MAX);
    value.core_cp = dot(sums[SUM_CORE], value.slope[SUM_CORE]);
    return value;
}

void sample_add_gradient(const sample *item, const feature *features, const sample_value *value,
                         float host_factor, float core_factor, real_pair *gradient) {
    for (int sum = 0, index = 0; sum < SUMS; sum++) {
        real_pair slope = value->slope[sum] * (sum == SUM_CORE ? core_factor : host_factor);
        for (int end = item->sum_end[sum]; index < end; index++) {
            gradient[features[index].pair] += slope * (float)features[index].count;
        }
    }
}

void real_pairs_from_weights(const eval_weights *weights, real_pair *pairs) {
    for (int pair = 0; pair < WEIGHT_PAIRS; pair++) {
        score_pair value = weights_get(weights, pair);
        pairs[pair] = (real_pair){(float)pair_middle(value), (float)pair_end(value)};
    }
}

static int round_within(float value, int limit) {
    return (int)lroundf(fmaxf((float)-limit, fminf(value, (float)limit)));
}

void real_pairs_to_weights(const real_pair *pairs, eval_weights *weights) {
    for (int index = 0; index < weights_group_count(); index++) {
        weight_group group = weights_group(index);
        for (int pair = group.first; pair < group.first + group.count; pair++) {
            weights_set(weights, pair,
                        pair_make(round_within(pairs[pair][0], group.limit),
                                  round_within(pairs[pair][1], group.limit)));
        }
    }
}
