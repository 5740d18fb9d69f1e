#include <math.h>

#include "support/check.h"
#include "tune/spsa.h"

/* A made-up game, in which each step from the best value costs more than the last. */
static void noisy_games_lead_to_the_best_values(void **state) {
    (void)state;
    spsa_plan plan = {
        2,
        {search_number_find("futilitymargin"), search_number_find("ReductionCutNode")},
        2000,
        0.002,
        1};
    const double best[] = {120, 100};
    double values[] = {80, 192};
    rng random = {1};
    for (int64_t pair = 0; pair < (int64_t)plan.batches * SPSA_BATCH_PAIRS; pair++) {
        double offsets[2], edge = 0;
        spsa_perturb(&plan, pair, offsets);
        for (int i = 0; i < plan.count; i++)
            edge += (pow(values[i] - offsets[i] - best[i], 2) -
                     pow(values[i] + offsets[i] - best[i], 2)) /
                    pow(search_number_table[plan.numbers[i]].step, 2);
        int lead = 0;
        for (int game = 0; game < 2; game++)
            lead += rng_below(&random, 1000) < 500 + 5 * edge ? 1 : -1;
        spsa_add_drift(&plan, pair, lead, values);
    }
    test_assert_near(values[0], best[0], 6);
    test_assert_near(values[1], best[1], 12);
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(noisy_games_lead_to_the_best_values)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
