/* A belief's update, against Bayes's rule summed over a fine grid. */
#include <math.h>
#include <stdlib.h>

#include "search/offload/belief.h"
#include "support/check.h"

static belief by_summing(double mean, double variance, int score, bool is_lower) {
    double weight = 0, first = 0, second = 0;
    for (int step = -2000; step <= 2000; step++) {
        double z = step / 200.0, value = mean + z * sqrt(variance);
        double beyond = (is_lower ? value - score : score - value) / BELIEF_NOISE_CP;
        double chance = exp(-z * z / 2) * erfc(-beyond / sqrt(2));
        weight += chance;
        first += chance * value;
        second += chance * value * value;
    }
    return (belief){first / weight, second / weight - pow(first / weight, 2), 0};
}

static void a_bound_moves_it_as_bayes_says(void **state) {
    (void)state;
    rng random = {1};
    for (int i = 0; i < test_cases(300); i++) {
        belief held = {rng_between(&random, -500, 500), rng_between(&random, 100, 5000), 10};
        int score = (int)held.mean + rng_between(&random, -300, 300);
        int deeper = rng_below(&random, 4);
        bool is_lower = rng_below(&random, 2);
        double surprise = fmax(is_lower ? score - held.mean : held.mean - score, 0);
        double variance = held.variance + deeper * pow(BELIEF_DRIFT_CP, 2) +
                          pow(surprise * BELIEF_SURPRISE_PERCENT / 100, 2);
        belief summed = by_summing(held.mean, variance, score, is_lower);
        belief_take_bound(&held, score, is_lower, 10 + deeper);
        test_assert_near(held.mean, summed.mean, 0.05);
        test_assert_near(sqrt(held.variance), sqrt(summed.variance), 0.05);
    }
}

static void a_shallower_bound_counts_for_less(void **state) {
    (void)state;
    belief deep = {0, 400, 12}, shallow = deep;
    belief_take_bound(&deep, 10, true, 12);
    belief_take_bound(&shallow, 10, true, 6);
    assert_true(0 < shallow.mean && shallow.mean < deep.mean);
    assert_int_equal(shallow.depth, 12);
}

static void bounds_that_contradict_each_other_leave_it_finite(void **state) {
    (void)state;
    rng random = {2};
    belief held = belief_about(0);
    for (int i = 0; i < 20000; i++) {
        belief_take_bound(&held, rng_between(&random, -2000, 2000), rng_below(&random, 2),
                          rng_between(&random, 1, 28));
        assert_true(held.variance > 0 && abs(belief_score(&held, 3)) < 30000);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_bound_moves_it_as_bayes_says),
        cmocka_unit_test(a_shallower_bound_counts_for_less),
        cmocka_unit_test(bounds_that_contradict_each_other_leave_it_finite),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
