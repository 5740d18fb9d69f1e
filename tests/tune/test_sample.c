/* The tuner's smooth evaluation against the real ones, and its gradient against differences. */
#include "eval/eval.h"
#include "support/check.h"

#include <math.h>
#include <string.h>

#include "../eval/random_input.h"
#include "tune/sample.h"

typedef struct {
    eval_weights weights;
    real_pair pairs[WEIGHT_PAIRS];
    real_pair gradient[WEIGHT_PAIRS];
    sample_extractor extractor;
    feature features[SAMPLE_MAX_FEATURES];
    game_state game;
    rng random;
} fixture;

static int set_up(void **state) {
    static fixture shared;
    shared.random = (rng){7};
    set_random_weights(&shared.weights, &shared.random, 12);
    /* Keeps most kings away from the kink at zero danger, where differences are inexact. */
    shared.weights.host.danger_base[0] = shared.weights.host.danger_base[1] = pair_make(700, 0);
    real_pairs_from_weights(&shared.weights, shared.pairs);
    sample_extractor_init(&shared.extractor);
    *state = &shared;
    return 0;
}

static void smooth_values_match_what_is_played(void **state) {
    fixture *f = *state;
    evaluator *eval = eval_create(&f->weights);
    for (int index = 0; index < 20000; index++) {
        const position *pos = next_random_position(&f->game, &f->random);
        sample item = sample_extract(&f->extractor, pos, f->features);
        sample_value value = sample_evaluate(&item, f->features, f->pairs);
        float sign = pos->side == WHITE ? 1 : -1;
        /* Play rounds the scale to a whole number, which is a share of the whole lead. */
        float lead = value.slope[SUM_DRAWISH][0] + value.slope[SUM_DRAWISH][1] +
                     value.slope[SUM_DRAWISH + 1][0] + value.slope[SUM_DRAWISH + 1][1];
        test_assert_near(sign * value.host_cp, eval_position(eval, pos), 4 + fabsf(lead));
        test_assert_near(sign * value.core_cp, core_eval(&f->weights.core, pos), 1);
    }
    eval_destroy(eval);
}

static float mixture(const fixture *f, const sample *item) {
    sample_value value = sample_evaluate(item, f->features, f->pairs);
    return value.host_cp - 2 * value.core_cp;
}

/* Counts the slopes checked. A slope is not defined where a clamp or the leader changes. */
static int check_slope(fixture *f, const sample *item, int pair, int stage) {
    const float step = 0.5F;
    float here = mixture(f, item);
    f->pairs[pair][stage] += step;
    float rise = (mixture(f, item) - here) / step;
    f->pairs[pair][stage] -= 2 * step;
    float fall = (here - mixture(f, item)) / step;
    f->pairs[pair][stage] += step;
    if (fabsf(rise - fall) > 0.02F) {
        return 0;
    }
    if (fabsf(f->gradient[pair][stage] - (rise + fall) / 2) > 0.015F) {
        fail_msg("pair %d, stage %d: slope %g, but differences give %g and %g, at %g", pair, stage,
                 f->gradient[pair][stage], rise, fall, here);
    }
    return 1;
}

static void gradient_matches_finite_differences(void **state) {
    fixture *f = *state;
    int checked[SUMS] = {0};
    int tried[SUMS] = {0};
    for (int round = 0; round < 100; round++) {
        for (int skip = 0; skip < 20; skip++) {
            next_random_position(&f->game, &f->random);
        }
        sample item = sample_extract(&f->extractor, &f->game.pos, f->features);
        sample_value value = sample_evaluate(&item, f->features, f->pairs);
        memset(f->gradient, 0, sizeof f->gradient);
        sample_add_gradient(&item, f->features, &value, 1, -2, f->gradient);
        for (int sum = 0, index = 0; sum < SUMS; sum++) {
            for (; index < item.sum_end[sum]; index++) {
                checked[sum] += check_slope(f, &item, f->features[index].pair, 0);
                checked[sum] += check_slope(f, &item, f->features[index].pair, 1);
                tried[sum] += 2;
            }
        }
    }
    for (int sum = 0; sum < SUMS; sum++) {
        assert_true(checked[sum] > 100 && checked[sum] > tried[sum] * 9 / 10);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(smooth_values_match_what_is_played),
        cmocka_unit_test(gradient_matches_finite_differences),
    };
    return cmocka_run_group_tests(tests, set_up, NULL);
}
