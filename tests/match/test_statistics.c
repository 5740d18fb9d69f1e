#include "support/check.h"

#include <math.h>

#include "match/statistics.h"

static void add_pair(match_score *score, int half_points) {
    score->pairs[half_points]++;
    score->wins += half_points > 2 ? half_points - 2 : 0;
    score->losses += half_points < 2 ? 2 - half_points : 0;
    score->draws += 2 - (half_points > 2 ? half_points - 2 : 2 - half_points);
}

static match_score score_of_pairs(const int pairs[PAIR_OUTCOMES]) {
    match_score score = {0};
    for (int outcome = 0; outcome < PAIR_OUTCOMES; outcome++)
        for (int i = 0; i < pairs[outcome]; i++)
            add_pair(&score, outcome);
    return score;
}

/* Each of a pair's four half points goes to the stronger side with its expected score. */
static void add_random_pair(match_score *score, double elo, rng *random) {
    enum { SCALE = 1000000 };
    int half_points = 0;
    for (int i = 0; i < 4; i++)
        half_points += rng_below(random, SCALE) < SCALE / (1 + pow(10, -elo / 400));
    add_pair(score, half_points);
}

static void a_worked_example(void **state) {
    (void)state;
    /* The mean is 0.6 and a pair's variance 0.065, so the interval is 0.55003 to 0.64997. */
    match_score score = score_of_pairs((int[]){5, 10, 40, 30, 15});
    strength_estimate estimate = statistics_estimate(&score);
    test_assert_near(estimate.score, 0.6, 1e-6);
    test_assert_near(estimate.score_error, 0.04997, 1e-5);
    test_assert_near(estimate.elo, 70.44, 0.01);
    test_assert_near(estimate.elo_error, 36.32, 0.01);
    test_assert_near(estimate.superiority, 0.99996, 1e-5);
}

static void sweeps_and_ties_claim_no_certainty(void **state) {
    (void)state;
    match_score sweep = score_of_pairs((int[]){0, 0, 0, 0, 5});
    strength_estimate estimate = statistics_estimate(&sweep);
    assert_true(estimate.elo_is_clamped);
    test_assert_near(estimate.elo, 400 * log10(9.75 / 0.25), 0.01);
    assert_true(estimate.elo_error > 100 && isfinite(estimate.elo_error));
    match_score ties = score_of_pairs((int[]){0, 0, 5, 0, 0});
    assert_true(statistics_estimate(&ties).elo_error > 100);
    assert_int_equal(statistics_sprt(&ties, &(sprt_test){0, 5, 0.05, 0.05, false}).verdict,
                     SPRT_UNDECIDED);
    match_score one_pair = score_of_pairs((int[]){0, 1, 0, 0, 0});
    assert_true(isnan(statistics_estimate(&one_pair).elo_error));
}

static void error_bars_cover_the_truth_19_times_in_20(void **state) {
    (void)state;
    rng random = {1};
    int covered = 0;
    for (int trial = 0; trial < 2000; trial++) {
        match_score score = {0};
        for (int pair = 0; pair < 100; pair++)
            add_random_pair(&score, 80, &random);
        strength_estimate estimate = statistics_estimate(&score);
        covered += fabs(estimate.elo - 80) <= estimate.elo_error;
    }
    assert_in_range(covered, 1870, 1930);
}

static void the_ratio_nears_the_normal_approximation(void **state) {
    (void)state;
    match_score score = score_of_pairs((int[]){100, 2400, 5000, 2550, 120});
    double pairs = 10170;
    double mean = (2400 * 0.25 + 5000 * 0.5 + 2550 * 0.75 + 120) / pairs;
    double variance = (2400 / 16.0 + 5000 / 4.0 + 2550 * 9 / 16.0 + 120) / pairs - mean * mean;
    double high = 1 / (1 + pow(10, -5 / 400.0));
    sprt_state test = statistics_sprt(&score, &(sprt_test){0, 5, 0.05, 0.1, false});
    test_assert_near(test.llr, pairs * (high - 0.5) * (2 * mean - 0.5 - high) / (2 * variance),
                     0.01);
    test_assert_near(test.lower, -2.251, 0.001);
    test_assert_near(test.upper, 2.890, 0.001);
}

/* fastchess prints these figures for the same pairs. */
static void normalised_elo_agrees_with_fastchess(void **state) {
    (void)state;
    match_score score = score_of_pairs((int[]){0, 0, 2, 0, 37});
    strength_estimate estimate = statistics_estimate(&score);
    test_assert_near(estimate.normalised_elo, 1056.68, 0.01);
    test_assert_near(estimate.normalised_elo_error, 77.10, 0.01);
    test_assert_near(statistics_sprt(&score, &(sprt_test){0, 20, 0.05, 0.05, true}).llr, 2.96,
                     0.01);
}

static void the_normalised_ratio_nears_the_normal_approximation(void **state) {
    (void)state;
    match_score score = score_of_pairs((int[]){100, 2400, 5000, 2550, 120});
    double unit = 800 / log(10);
    double seen = statistics_estimate(&score).normalised_elo / unit;
    double expected =
        match_score_games(&score) * (pow(seen + 1 / unit, 2) - pow(seen - 4 / unit, 2)) / 2;
    test_assert_near(statistics_sprt(&score, &(sprt_test){-1, 4, 0.05, 0.05, true}).llr, expected,
                     0.01);
}

/* Sparse and lopsided counts are where a fit could fail. */
static void the_ratio_is_the_same_from_the_other_side(void **state) {
    (void)state;
    rng random = {3};
    for (int trial = 0; trial < 1000; trial++) {
        match_score score = {0};
        match_score mirrored = {0};
        for (int i = 0; i < PAIR_OUTCOMES; i++)
            score.pairs[i] = mirrored.pairs[PAIR_OUTCOMES - 1 - i] =
                rng_below(&random, 2) * rng_below(&random, 1 << rng_below(&random, 17));
        bool is_normalised = trial % 2;
        double high =
            1 + rng_below(&random, is_normalised ? SPRT_MAX_NORMALISED_ELO : SPRT_MAX_ELO);
        double llr = statistics_sprt(&score, &(sprt_test){0, high, 0.1, 0.1, is_normalised}).llr;
        double back =
            statistics_sprt(&mirrored, &(sprt_test){-high, 0, 0.1, 0.1, is_normalised}).llr;
        assert_true(isfinite(llr) && fabs(llr + back) <= 1e-4 * (1 + fabs(llr)));
    }
}

static void check_error_rates(sprt_test test) {
    rng random = {2};
    for (int is_gain = 0; is_gain < 2; is_gain++) {
        int wrong = 0;
        for (int trial = 0; trial < 400; trial++) {
            match_score score = {0};
            sprt_verdict verdict = SPRT_UNDECIDED;
            while (verdict == SPRT_UNDECIDED) {
                add_random_pair(&score, is_gain ? 60 : 0, &random);
                verdict = statistics_sprt(&score, &test).verdict;
            }
            wrong += (verdict == SPRT_ACCEPT_H1) != is_gain;
        }
        assert_in_range(wrong, 20, 52);
    }
}

static void sprt_errs_about_as_often_as_asked(void **state) {
    (void)state;
    check_error_rates((sprt_test){0, 60, 0.1, 0.1, false});
    /* At 60 Elo the score is 0.5855, and a game of add_random_pair deviates by 0.3483. */
    check_error_rates((sprt_test){0, 0.0855 / 0.3483 * 800 / log(10), 0.1, 0.1, true});
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_worked_example),
        cmocka_unit_test(sweeps_and_ties_claim_no_certainty),
        cmocka_unit_test(error_bars_cover_the_truth_19_times_in_20),
        cmocka_unit_test(the_ratio_nears_the_normal_approximation),
        cmocka_unit_test(normalised_elo_agrees_with_fastchess),
        cmocka_unit_test(the_normalised_ratio_nears_the_normal_approximation),
        cmocka_unit_test(the_ratio_is_the_same_from_the_other_side),
        cmocka_unit_test(sprt_errs_about_as_often_as_asked),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
