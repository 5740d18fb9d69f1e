/* zaffre regress: the Verilated core's answers and cycles, against a baseline. */
#include <inttypes.h>
#include <stdio.h>
#include <unistd.h>

#include "base/installed.h"
#include "base/json.h"
#include "base/text.h"
#include "cli/command.h"
#include "cli/flags.h"
#include "lab/regress_checks.h"
#include "lab/regress_files.h"

typedef struct {
    const char *baseline_path, *save_path, *junit_path, *only;
    double tolerance_percent;
    bool as_json;
    regress_list baseline, results;
} regression;

/* A new baseline is being made because the cycles have changed, so then they cannot fail. */
static void judge(const regression *run, regress_case *result) {
    const regress_case *before = regress_find(&run->baseline, result->name);
    result->baseline_cycles = before ? before->cycles : 0;
    double change = before ? 100 * ((double)result->cycles / (double)before->cycles - 1) : 0;
    if (!*result->failure.text && !run->save_path && (!before || change > run->tolerance_percent))
        error_set(&result->failure, STATUS_FAILED,
                  before ? "it takes %.1f%% more cycles than the baseline"
                         : "it is not in the baseline",
                  change);
    if (run->as_json)
        return;
    printf("%-6s %-20s %9" PRId64 " cycles %+6.1f%% %6.2f s  %s\n",
           *result->failure.text ? "FAILED" : "ok", result->name, result->cycles, change,
           result->seconds, result->failure.text);
}

static void print_json(const regress_list *results, double seconds) {
    json_writer json = json_begin(stdout);
    json_put_int(&json, "passed", results->count - regress_count_failures(results));
    json_put_int(&json, "failed", regress_count_failures(results));
    json_put_real(&json, "seconds", seconds);
    json_open_array(&json, "cases");
    for (const regress_case *at = results->cases; at < results->cases + results->count; at++) {
        json_open_object(&json, NULL);
        json_put_string(&json, "name", at->name);
        json_put_int(&json, "cycles", at->cycles);
        json_put_int(&json, "baseline_cycles", at->baseline_cycles);
        json_put_string(&json, "failure", *at->failure.text ? at->failure.text : NULL);
        json_close_object(&json);
    }
    json_close_array(&json);
    json_end(&json);
}

static status read_baseline(regression *run, error_message *error) {
    char shipped[PATH_MAX];
    /* Saving replaces only another baseline. */
    if (run->save_path && access(run->save_path, F_OK) == 0 &&
        regress_read_baseline(run->save_path, &run->results, error) != STATUS_OK)
        return STATUS_BAD_INPUT;
    run->results = (regress_list){0};
    if (!run->baseline_path && !installed_file("sim/baseline.txt", shipped))
        return error_set(error, STATUS_FAILED, "sim/baseline.txt is not installed");
    return regress_read_baseline(run->baseline_path ? run->baseline_path : shipped, &run->baseline,
                                 error);
}

static int regress(regression *run, int only) {
    regress_list *results = &run->results;
    error_message error;
    double seconds = 0;
    status result = read_baseline(run, &error);
    for (int group = 0, judged = 0; group < REGRESS_GROUPS && result == STATUS_OK; group++) {
        if (!run->only || group == only)
            result = regress_run_group(group, results, &error);
        for (; judged < results->count && result == STATUS_OK; judged++) {
            judge(run, &results->cases[judged]);
            seconds += results->cases[judged].seconds;
        }
    }
    int failures = regress_count_failures(results);
    if (result == STATUS_OK && run->junit_path)
        result = regress_save_junit(run->junit_path, results, &error);
    if (result == STATUS_OK && run->save_path && failures == 0)
        result = regress_save_baseline(run->save_path, results, &error);
    if (result != STATUS_OK)
        return cli_fail(result, &error);
    if (run->as_json)
        print_json(results, seconds);
    else
        printf("\n%d passed and %d failed, in %.0f s.%s\n", results->count - failures, failures,
               seconds, run->save_path && failures ? " The baseline was not saved." : "");
    return failures ? EXIT_CHECK_FAILED : EXIT_DONE;
}

static int run_command(int argc, char **argv) {
    static regression run = {.tolerance_percent = 2};
    const flag flags[] = {
        {"--baseline", "FILE", "compare with this one (default: the release's)",
         .text = &run.baseline_path},
        {"--tolerance", "PERCENT", "more cycles than this fail a case (default 2)",
         .real = &run.tolerance_percent, .max = 1000},
        {"--save", "FILE", "write a new baseline, if every answer is right",
         .text = &run.save_path},
        {"--junit", "FILE.xml", "write a report for a CI system", .text = &run.junit_path},
        {"--only", "GROUP", "perft, verify, tactics or cycles", .text = &run.only},
        {"--json", NULL, "print one JSON object", .on = &run.as_json},
        {0},
    };
    const flag_syntax syntax = {
        "regress [options]",
        "Runs perft, the RTL against its model, tactics and fixed jobs on the Verilated core. A "
        "case "
        "fails if its answer is wrong, or it takes more cycles than in the baseline.",
        .flags = flags};
    int exit_status;
    if (!flags_parse(&syntax, argc, argv, &exit_status))
        return exit_status;
    int only = text_index_of(run.only ? run.only : "perft", regress_group_names, REGRESS_GROUPS);
    if (only == REGRESS_GROUPS)
        return cli_bad_input("--only is perft, verify, tactics or cycles, not '%s'", run.only);
    if (run.only && run.save_path)
        return cli_bad_input("a baseline has every group, so --save does not go with --only");
    return regress(&run, only);
}

const cli_command cmd_regress = {"regress", "check the simulated core against a baseline",
                                 run_command};
