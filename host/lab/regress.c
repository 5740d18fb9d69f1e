#include "lab/regress.h"

#include <unistd.h>

#include "base/installed.h"
#include "lab/regress_checks.h"
#include "lab/regress_files.h"

/* A new baseline is being made because the cycles have changed, so then they cannot fail. */
static void judge(const regress_plan *plan, const regress_list *baseline, regress_case *result) {
    const regress_case *before = regress_find(baseline, result->name);
    result->is_outdated = before && before->is_outdated;
    result->baseline_cycles = before && !before->is_outdated ? before->cycles : 0;
    if (*result->failure.text || plan->save_path)
        return;
    if (!before)
        error_set(&result->failure, STATUS_FAILED, "it is not in the baseline");
    else if (regress_change_percent(result) > plan->tolerance_percent)
        error_set(&result->failure, STATUS_FAILED, "it takes %.1f%% more cycles than the baseline",
                  regress_change_percent(result));
}

static status read_baseline(const regress_plan *plan, regress_list *baseline,
                            error_message *error) {
    char shipped[PATH_MAX];
    /* Saving replaces only another baseline. */
    if (plan->save_path && access(plan->save_path, F_OK) == 0 &&
        regress_read_baseline(plan->save_path, baseline, error) != STATUS_OK)
        return STATUS_BAD_INPUT;
    if (!plan->baseline_path && !installed_file("sim/baseline.txt", shipped))
        return error_set(error, STATUS_FAILED, "sim/baseline.txt is not installed");
    return regress_read_baseline(plan->baseline_path ? plan->baseline_path : shipped, baseline,
                                 error);
}

static void note_outdated(const regress_list *results, error_message *note) {
    int outdated = 0;
    for (int i = 0; i < results->count; i++)
        outdated += results->cases[i].is_outdated;
    *note = (error_message){""};
    if (outdated)
        error_set(note, STATUS_OK,
                  "in this baseline of version 1, the cycles of %d cases depended on the host's "
                  "search or weights, so only their answers were checked; --save renews it",
                  outdated);
}

status regress_run(const regress_plan *plan, regress_list *results, error_message *message) {
    regress_list baseline = {0};
    results->count = 0;
    status result = read_baseline(plan, &baseline, message);
    for (int group = 0, judged = 0; group < REGRESS_GROUPS && result == STATUS_OK; group++) {
        if (plan->has_group[group])
            result = regress_run_group(group, results, message);
        for (; judged < results->count && result == STATUS_OK; judged++) {
            judge(plan, &baseline, &results->cases[judged]);
            if (plan->report)
                plan->report(&results->cases[judged]);
        }
    }
    if (result == STATUS_OK && plan->junit_path)
        result = regress_save_junit(plan->junit_path, results, message);
    if (result == STATUS_OK && plan->save_path && regress_count_failures(results) == 0)
        result = regress_save_baseline(plan->save_path, results, message);
    if (result == STATUS_OK)
        note_outdated(results, message);
    return result;
}
