/* The synthesized gates, which stand behind ACCEL_SIM in this program, against the model. */
#include "core/core_rules.h"
#include "gates.h"
#include "lab/annex_check.h"
#include "lab/verify.h"
#include "support/check.h"

static void the_gates_match_the_model(void **state) {
    (void)state;
    assert_true(gates_load(GATES_FILE));
    verify_config config = {.jobs = 160, .seed = 1, .is_unwatched = true, .stop_at_mismatch = true};
    verify_report report;
    assert_int_equal(verify_run(&config, &report, NULL), STATUS_OK);
    if (report.mismatches)
        fail_msg("mismatch in job %d of seed %lld", (int)report.first.jobs,
                 (long long)report.first.seed);
    assert_int_equal(report.jobs, config.jobs);
    assert_int_equal(report.rtl_cycles, report.model_cycles);
    assert_true(report.sharing_jobs > 2 && report.entries > 10);
    print_message("%d jobs, %llu cycles\n", (int)report.jobs,
                  (unsigned long long)report.rtl_cycles);
}

static void the_annex_gives_back_what_its_memory_holds(void **state) {
    (void)state;
    static uint64_t words[1 << CORE_ANNEX_INDEX_BITS];
    accel *core;
    assert_int_equal(
        accel_open(&(accel_config){ACCEL_SIM, .cores = 1}, &core_weights_plain, &core, NULL),
        STATUS_OK);
    gates_attach_memory(words);
    assert_true(annex_check(core));
    accel_close(core);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_gates_match_the_model),
        cmocka_unit_test(the_annex_gives_back_what_its_memory_holds)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
