/* Shows that `verify` can fail: it must notice each rule that mutate.py breaks in the RTL. */
#include <stdio.h>
#include <string.h>

#include "base/line_reader.h"
#include "base/util.h"
#include "chess/fen.h"
#include "cli/verify_output.h"
#include "lab/verify_narrow.h"
#include "mutant.h"
#include "support/check.h"

int active_mutant = -1;

static const char *const mutant_names[] = {
#include "mutant_names.h"
};

/* Random jobs in one slot hardly ever share a position, so this fault needs a given one. */
static bool is_across_jobs(void) {
    return active_mutant >= 0 && strstr(mutant_names[active_mutant], "another job's");
}

static verify_config configure(int64_t seed, int64_t jobs) {
    static position ending;
    assert_int_equal(fen_parse("8/5k2/3p4/3P4/8/8/2K5/8 w - - 0 1", &ending, NULL), STATUS_OK);
    return (verify_config){jobs, seed, .stop_at_mismatch = true, .positions = &ending,
                           .position_count = is_across_jobs()};
}

static verify_report verify(int64_t seed, int64_t jobs) {
    verify_config config = configure(seed, jobs);
    verify_report report;
    assert_int_equal(verify_run(&config, &report, NULL), STATUS_OK);
    return report;
}

static void with_no_fault_on_the_copy_passes(void **state) {
    (void)state;
    assert_int_equal(verify(1, 1000).mismatches, 0);
}

/* The narrowed mismatch names a turn or an entry, and the run that it names meets the same one.
 * That is a replay, unless the fault showed through what other slots or advice left. */
static verify_config check_replay(const verify_report *report) {
    const flag_list none = {0};
    verify_config config = configure(1, 1);
    verify_outcome outcome = {&config, &none, &none, .report = *report};
    verify_mismatch *found = &outcome.report.first;
    assert_int_equal(verify_narrow(&config, found, &outcome.replay, NULL), STATUS_OK);
    verify_print(&outcome, false);
    assert_true(found->turn.is_found || found->is_of_entries);

    verify_report again;
    config.seed = found->seed;
    config.jobs = found->jobs;
    config.compares_turns = true;
    config.replay = outcome.replay;
    assert_int_equal(verify_run(&config, &again, NULL), STATUS_OK);
    assert_true(again.mismatches > 0);
    assert_int_equal(again.first.job.tag, found->job.tag);
    assert_int_equal(again.first.turn.model.number, found->turn.model.number);
    return config;
}

static void
a_fault_across_jobs_is_replayed_with_its_cause_and_traced_for_a_few_turns(void **state) {
    (void)state;
    for (active_mutant = 0; !is_across_jobs();)
        active_mutant++;
    verify_report report;
    verify_config config = {0};
    for (int seed = 1; config.replay.count < 2; seed++) {
        assert_true(seed < 20);
        report = verify(seed, 10000);
        config = check_replay(&report);
    }
    assert_in_range(config.replay.count, 2, 5);

    config.trace_path = "replay.vcd";
    assert_int_equal(verify_run(&config, &report, NULL), STATUS_OK);
    line_reader *reader;
    assert_int_equal(line_reader_open(config.trace_path, &reader, NULL), STATUS_OK);
    int edges = 0;
    for (char *line; line_reader_next(reader, &line, NULL) == STATUS_OK;)
        edges += line[0] == '#';
    line_reader_close(reader);
    remove(config.trace_path);
    assert_in_range(edges, 2 * CORE_SLOTS, 2 * 5 * CORE_SLOTS);
}

static void every_fault_is_found_and_can_be_reproduced(void **state) {
    (void)state;
    int survivors = 0, replayed = 0;
    for (active_mutant = 0; active_mutant < COUNT_OF(mutant_names); active_mutant++) {
        verify_report report = verify(1, 10000);
        print_message("%s after %4d jobs: %s\n", report.mismatches ? "found" : "MISSED",
                      (int)report.jobs, mutant_names[active_mutant]);
        survivors += !report.mismatches;
        if (report.mismatches)
            replayed += check_replay(&report).replay.count > 0;
        if (report.mismatches && active_mutant % 8 == 0) {
            verify_report again = verify(report.first.seed, report.first.jobs);
            assert_true(again.mismatches > 0);
            assert_int_equal(again.first.job.pos.key, report.first.job.pos.key);
        }
    }
    print_message("%d of %d were replayed in one slot\n", replayed, COUNT_OF(mutant_names));
    assert_int_equal(survivors, 0);
    assert_true(replayed > COUNT_OF(mutant_names) / 2);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(with_no_fault_on_the_copy_passes),
        cmocka_unit_test(every_fault_is_found_and_can_be_reproduced),
        cmocka_unit_test(a_fault_across_jobs_is_replayed_with_its_cause_and_traced_for_a_few_turns),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
