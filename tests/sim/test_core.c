/* The Verilated core as a back end, and against the model. */
#include "../accel/contract.h"
#include "lab/verify.h"
#include "support/check.h"

static void the_model_counts_the_same_cycles(void **state) {
    (void)state;
    verify_report report;
    assert_int_equal(verify_run(&(verify_config){.jobs = 1000, .seed = 7}, &report, NULL),
                     STATUS_OK);
    if (report.mismatches)
        fail_msg("zaffre verify --seed %lld --jobs %d", (long long)report.first.seed,
                 (int)report.first.jobs);
    assert_int_equal(report.jobs, 1000);
    assert_true(report.cancelled > 10);
    assert_int_equal(report.model_cycles, report.rtl_cycles);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_model_counts_the_same_cycles),
    };
    const accel_config config = {.kind = ACCEL_SIM, .cores = 2, .state_seed = 5, .stall_seed = 5};
    return cmocka_run_group_tests(tests, NULL, NULL) + contract_run("sim", &config);
}
