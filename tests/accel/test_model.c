/* The model: against plain minimax, and as a back end. */
#include "chess/fen.h"
#include "chess/movegen.h"
#include "contract.h"
#include "core/random_jobs.h"
#include "minimax.h"
#include "support/check.h"

static const accel_config config = {.kind = ACCEL_MODEL, .cores = 2};

/* Fail-soft: the score lies on the right side of beta, and bounds the true value. */
static bool bounds(accel *device, accel_job *job, int beta, int value) {
    job->beta = beta;
    accel_result result = accel_run(device, job);
    if (result.outcome != ACCEL_DONE)
        return false;
    if (value < beta)
        return value <= result.score && result.score < beta && result.move == MOVE_NONE;
    return beta <= result.score && result.score <= value &&
           (result.move == MOVE_NONE || movegen_is_legal(&job->pos, result.move));
}

static void every_window_bounds_the_minimax_value(void **state) {
    (void)state;
    int compared = 0;
    for (int seed = 0; seed < test_cases(80); seed++) {
        random_jobs source;
        random_jobs_start(&source, (uint64_t)seed);
        accel *device;
        assert_int_equal(accel_open(&config, &source.weights, &device, NULL), STATUS_OK);
        for (int i = 0; i < 25; i++) {
            accel_job job;
            random_jobs_next(&source, &job);
            job.node_budget = 0;
            job.features &= ACCEL_FEATURES_EXACT;
            int value;
            if (job.mode != ACCEL_JOB_SEARCH || !minimax_score(&job, &source.weights, 3000, &value))
                continue;
            compared++;
            int beta = job.beta < -SCORE_MATE ? 0 : job.beta;
            if (!bounds(device, &job, beta, value) || !bounds(device, &job, value, value) ||
                !bounds(device, &job, value + 1, value)) {
                char fen[FEN_MAX_BYTES];
                fen_format(&job.pos, fen);
                fail_msg("seed %d, job %d, beta %d, value %d: %s", seed, i, job.beta, value, fen);
            }
        }
        accel_close(device);
    }
    assert_true(compared > test_cases(500));
}

static void bad_settings_are_named(void **state) {
    (void)state;
    accel_kind kind;
    error_message error;
    assert_int_equal(accel_kind_parse("Model", &kind, &error), STATUS_OK);
    assert_string_equal(accel_kind_name(kind), "model");
    assert_int_equal(accel_kind_parse("gpu", &kind, &error), STATUS_BAD_INPUT);
    test_assert_contains(error.text, "gpu");

    accel *device;
    accel_config no_cores = {.kind = ACCEL_MODEL};
    assert_int_equal(accel_open(&no_cores, &core_weights_plain, &device, &error), STATUS_BAD_INPUT);
    test_assert_contains(error.text, "cores");

    /* This program is not linked with sim/. */
    accel_config sim = {.kind = ACCEL_SIM, .cores = 1};
    assert_int_equal(accel_open(&sim, &core_weights_plain, &device, &error), STATUS_BAD_INPUT);
    test_assert_contains(error.text, "Verilator");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_window_bounds_the_minimax_value),
        cmocka_unit_test(bad_settings_are_named),
    };
    return cmocka_run_group_tests(tests, NULL, NULL) + contract_run("model", &config);
}
