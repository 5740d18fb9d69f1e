/* Highlander's optimiser on a function that has nothing to do with chess. */
#include "support/check.h"

#include <math.h>

#include "tune/evolution.h"

enum { SIZE = 4 };
static const double best[SIZE] = {3, -40, 500, 0};

static double distance(const double *values) {
    double sum = 0;
    for (int i = 0; i < SIZE; i++)
        sum += pow((values[i] - best[i]) / fmax(fabs(best[i]), 1), 2);
    return sqrt(sum);
}

/* The nearer one is only likelier to win, as in a game. */
static status judge(void *context, const double *parent, const double *const *children, int count,
                    uint64_t first_trial, int trials, double *scores, error_message *error) {
    (void)first_trial;
    (void)error;
    for (int child = 0; child < count; child++) {
        double chance = 1 / (1 + exp(12 * (distance(children[child]) - distance(parent))));
        for (int trial = 0; trial < trials; trial++)
            scores[child] += rng_between(context, 0, 9999) < 10000 * chance;
    }
    return STATUS_OK;
}

static void it_finds_the_optimum_through_noise(void **state) {
    (void)state;
    static const double least_scale[SIZE] = {1, 20, 20, 1};
    for (uint64_t seed = 1; seed <= 10; seed++) {
        rng noise = {seed};
        evolution plan = {SIZE, least_scale, 27, 4, 0.5, 0.05, 100, 12, seed, judge, &noise};
        double values[SIZE] = {9, 10, 100, -2};
        for (int generation = 0; generation < plan.generations; generation++) {
            double score;
            error_message error;
            assert_int_equal(evolution_step(&plan, generation, values, &score, &error), STATUS_OK);
        }
        assert_true(distance(values) < 0.15);
        assert_true(evolution_range(&plan, 98) < evolution_range(&plan, 0) / 5);
        assert_true(evolution_range(&plan, 11) > evolution_range(&plan, 0));
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(it_finds_the_optimum_through_noise)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
