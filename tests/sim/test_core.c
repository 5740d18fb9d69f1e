/* The Verilated core as a back end, and against the model. */
#include "../accel/contract.h"
#include "accel/random_jobs.h"
#include "accel/verify.h"
#include "support/check.h"

static void the_model_counts_the_same_cycles(void **state) {
    (void)state;
    verify_report report;
    assert_int_equal(verify_run(&(verify_config){.jobs = 2000, .seed = 7}, &report, NULL),
                     STATUS_OK);
    if (report.mismatches)
        fail_msg("zaffre verify --seed %lld --jobs %d", (long long)report.first.seed,
                 (int)report.first.jobs);
    assert_int_equal(report.jobs, 2000);
    assert_int_equal(report.model_cycles, report.rtl_cycles);
}

enum { JOBS = 40 };

static void check_result(accel *model, const accel_job *job, accel_result result, bool cancelled) {
    if (result.outcome == ACCEL_CANCELLED) {
        assert_true(cancelled);
        return;
    }
    accel_result expected = accel_run(model, job);
    assert_true(result.cycles >= expected.cycles); /* a stalled link holds the core longer */
    result.cycles = expected.cycles;
    assert_true(verify_results_agree(&expected, &result));
}

/* With many cores a poll is a few dozen cycles, so cancels land in every phase of a job. */
static void stalls_and_cancels_do_not_disturb_other_jobs(void **state) {
    (void)state;
    int cancelled_running = 0;
    for (uint32_t seed = 1; seed <= 12; seed++) {
        random_jobs source;
        random_jobs_start(&source, seed);
        accel *model;
        accel *rtl;
        accel_config config = {ACCEL_MODEL, 1 + (int)seed % 4 * 10, NULL, seed, seed};
        assert_int_equal(accel_open(&config, &source.weights, &model, NULL), STATUS_OK);
        config.kind = ACCEL_SIM;
        assert_int_equal(accel_open(&config, &source.weights, &rtl, NULL), STATUS_OK);

        accel_job jobs[JOBS];
        bool cancelled[JOBS] = {0};
        bool answered[JOBS] = {0};
        for (int i = 0; i < JOBS; i++) {
            random_jobs_next(&source, &jobs[i]);
            jobs[i].tag = (uint16_t)i;
            assert_true(accel_submit(rtl, &jobs[i]));
        }
        for (int left = JOBS; left;) {
            int victim = rng_below(&source.random, JOBS / 2);
            cancelled[2 * victim] = true;
            accel_cancel(rtl, (uint16_t)(2 * victim));
            accel_result result;
            if (!accel_poll(rtl, &result, 1))
                continue;
            assert_true(result.tag < JOBS && !answered[result.tag]);
            answered[result.tag] = true;
            check_result(model, &jobs[result.tag], result, cancelled[result.tag]);
            cancelled_running += result.outcome == ACCEL_CANCELLED && result.cycles;
            left--;
        }
        accel_close(rtl);
        accel_close(model);
    }
    assert_true(cancelled_running > 20);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_model_counts_the_same_cycles),
        cmocka_unit_test(stalls_and_cancels_do_not_disturb_other_jobs),
    };
    const accel_config config = {.kind = ACCEL_SIM, .cores = 2, .state_seed = 5, .stall_seed = 5};
    return cmocka_run_group_tests(tests, NULL, NULL) + contract_run("sim", &config);
}
