#include "base/clock.h"
#include "search/root/time_budget.h"
#include "support/check.h"

enum { OVERHEAD_MS = 50 };

static time_budget plan(int64_t clock_ms, int64_t increment_ms, int moves_to_go) {
    search_limits limits = {.has_clock = true,
                            .clock_ms = clock_ms,
                            .increment_ms = increment_ms,
                            .moves_to_go = moves_to_go};
    search_settings settings = search_default_settings();
    settings.move_overhead_ms = OVERHEAD_MS;
    return time_budget_plan(&limits, &settings);
}

static int64_t allowance_ns(const time_budget *budget, search_progress progress) {
    search_settings settings = search_default_settings();
    return time_budget_allowance_ns(budget, &progress, &settings.numbers);
}

static void no_plan_spends_the_whole_clock(void **state) {
    (void)state;
    rng random = {1};
    for (int i = 0; i < 20000; i++) {
        int64_t clock_ms = rng_between(&random, 1, 1 << rng_between(&random, 1, 24));
        time_budget budget =
            plan(clock_ms, rng_below(&random, 1 << rng_below(&random, 16)), rng_below(&random, 50));
        assert_in_range(budget.target_ns, 1, budget.maximum_ns);
        assert_true(budget.maximum_ns < clock_ms * NS_PER_MS);
        if (clock_ms > 2 * OVERHEAD_MS)
            assert_true(budget.maximum_ns < (clock_ms - OVERHEAD_MS) * NS_PER_MS);
    }
    assert_int_equal(plan(-5, 100, 0).maximum_ns, 0);
    assert_true(plan(INT64_MAX, INT64_MAX, 0).target_ns > 0);
}

static void an_increment_or_a_near_control_gives_more_time(void **state) {
    (void)state;
    assert_true(plan(60000, 1000, 0).target_ns > plan(60000, 0, 0).target_ns);
    assert_true(plan(60000, 0, 2).target_ns > 4 * plan(60000, 0, 40).target_ns);
}

static void doubt_earns_more_time(void **state) {
    (void)state;
    time_budget budget = plan(60000, 0, 0);
    int64_t calm = allowance_ns(&budget, (search_progress){8, 0, 0.8, CORES_UNDECIDED});
    assert_true(calm < budget.target_ns);
    assert_true(allowance_ns(&budget, (search_progress){0, 0, 0.8, CORES_UNDECIDED}) > calm);
    assert_true(allowance_ns(&budget, (search_progress){8, 40, 0.8, CORES_UNDECIDED}) > calm);
    assert_true(allowance_ns(&budget, (search_progress){8, 0, 0.3, CORES_UNDECIDED}) > calm);
    assert_true(allowance_ns(&budget, (search_progress){8, 0, 0.8, CORES_OPPOSED}) > calm);
    assert_true(allowance_ns(&budget, (search_progress){8, 0, 0.8, CORES_SURE}) < calm);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(no_plan_spends_the_whole_clock),
        cmocka_unit_test(an_increment_or_a_near_control_gives_more_time),
        cmocka_unit_test(doubt_earns_more_time),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
