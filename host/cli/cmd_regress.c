/* zaffre regress: the Verilated core's answers and cycles, against a baseline. */
#include <inttypes.h>
#include <stdio.h>

#include "base/json.h"
#include "base/text.h"
#include "cli/command.h"
#include "cli/flags.h"
#include "lab/regress.h"

static void print_case(const regress_case *result) {
    char change[16] = "";
    if (result->baseline_cycles)
        snprintf(change, sizeof change, "%+.1f%%", regress_change_percent(result));
    printf("%-6s %-20s %9" PRId64 " cycles %7s %6.2f s  %s\n",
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

static int regress(const regress_plan *plan, bool as_json) {
    static regress_list results;
    error_message message;
    status result = regress_run(plan, &results, &message);
    if (result != STATUS_OK)
        return cli_fail(result, &message);
    cli_note(&message);
    int failures = regress_count_failures(&results);
    if (as_json)
        print_json(&results, regress_seconds(&results));
    else
        printf("\n%d passed and %d failed, in %.0f s.%s\n", results.count - failures, failures,
               regress_seconds(&results),
               plan->save_path && failures ? " The baseline was not saved." : "");
    return failures ? EXIT_CHECK_FAILED : EXIT_DONE;
}

static int run_command(int argc, char **argv) {
    regress_plan plan = {.tolerance_percent = 2};
    const char *only_name = NULL;
    bool as_json = false;
    const flag flags[] = {
        {"--baseline", "FILE", "compare with this one (default: the release's)",
         .text = &plan.baseline_path},
        {"--tolerance", "PERCENT", "more cycles than this fail a case (default 2)",
         .real = &plan.tolerance_percent, .max = 1000},
        {"--save", "FILE", "write a new baseline, if every answer is right",
         .text = &plan.save_path, .is_output = true},
        {"--junit", "FILE.xml", "write a report for a CI system", .text = &plan.junit_path,
         .is_output = true},
        {"--only", "GROUP", "perft, verify, tactics or cycles", .text = &only_name},
        {"--json", NULL, "print one JSON object", .on = &as_json},
        {0},
    };
    const flag_syntax syntax = {
        "regress [options]",
        "Runs perft, the RTL against its model, tactics and fixed jobs on the Verilated core. A "
        "case fails if its answer is wrong, or it takes more cycles than in the baseline.",
        .flags = flags};
    int exit_status;
    if (!flags_parse(&syntax, argc, argv, &exit_status))
        return exit_status;
    int only = text_index_of(only_name ? only_name : "perft", regress_group_names, REGRESS_GROUPS);
    if (only == REGRESS_GROUPS)
        return cli_bad_input("--only is perft, verify, tactics or cycles, not '%s'", only_name);
    if (only_name && plan.save_path)
        return cli_bad_input("a baseline has every group, so --save does not go with --only");
    for (int group = 0; group < REGRESS_GROUPS; group++)
        plan.has_group[group] = !only_name || group == only;
    plan.report = as_json ? NULL : print_case;
    return regress(&plan, as_json);
}

const cli_command cmd_regress = {"regress", "check the simulated core against a baseline",
                                 run_command};
