/* Shows that `verify` can fail: it must notice each rule that mutate.py breaks in the RTL. */
#include "base/util.h"
#include "lab/verify.h"
#include "mutant.h"
#include "support/check.h"

int active_mutant = -1;

static const char *const mutant_names[] = {
#include "mutant_names.h"
};

static verify_report verify(int64_t seed, int64_t jobs) {
    verify_config config = {.jobs = jobs, .seed = seed, .stop_at_mismatch = true};
    verify_report report;
    assert_int_equal(verify_run(&config, &report, NULL), STATUS_OK);
    return report;
}

static void with_no_fault_on_the_copy_passes(void **state) {
    (void)state;
    assert_int_equal(verify(1, 1000).mismatches, 0);
}

static void every_fault_is_found_and_can_be_reproduced(void **state) {
    (void)state;
    int survivors = 0;
    for (active_mutant = 0; active_mutant < COUNT_OF(mutant_names); active_mutant++) {
        verify_report report = verify(1, 10000);
        print_message("%s after %4d jobs: %s\n", report.mismatches ? "found" : "MISSED",
                      (int)report.jobs, mutant_names[active_mutant]);
        survivors += !report.mismatches;
        if (report.mismatches && active_mutant % 8 == 0) {
            verify_report again = verify(report.first.seed, report.first.jobs);
            assert_int_equal(again.mismatches, 1);
            assert_int_equal(again.first.job.pos.key, report.first.job.pos.key);
        }
    }
    assert_int_equal(survivors, 0);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(with_no_fault_on_the_copy_passes),
        cmocka_unit_test(every_fault_is_found_and_can_be_reproduced),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
