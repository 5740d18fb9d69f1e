#include "lab/verify_batch.h"

enum { JOBS_QUEUED = 4, CANCEL_ONE_IN = 4, CYCLES_TOLERANCE_PERCENT = 2 };
enum { STRETCH_JOBS = 50, FEW_JOBS_MAX = 5 };

static bool results_agree(const accel_result *model, const accel_result *rtl) {
    uint64_t gap =
        model->cycles > rtl->cycles ? model->cycles - rtl->cycles : rtl->cycles - model->cycles;
    return model->tag == rtl->tag && model->outcome == rtl->outcome && model->score == rtl->score &&
           model->move == rtl->move && model->nodes == rtl->nodes && model->leaves == rtl->leaves &&
           gap * 100 <= rtl->cycles * CYCLES_TOLERANCE_PERCENT;
}

bool verify_batch_is_over(const verify_batch *run) {
    return run->config->stop_at_mismatch && run->report->mismatches;
}

/* Fills in the report's first mismatch, and gives that; or NULL if it is a later one. */
static verify_mismatch *note_mismatch(verify_batch *run, int number) {
    if (run->report->mismatches++)
        return NULL;
    const shadow_job *modelled = &run->modelled[number];
    verify_mismatch *first = &run->report->first;
    *first = (verify_mismatch){run->seed,        run->job_count,           run->jobs[number],
                               modelled->result, {.slot = modelled->slot}, .turn = modelled->turn};
    run->slot_of[number] = modelled->slot;
    for (int earlier = 0; earlier <= number; earlier++)
        if (run->slot_of[earlier] == modelled->slot)
            first->in_slot.numbers[first->in_slot.count++] = earlier;
    return first;
}

void verify_batch_judge(verify_batch *run, int number, const accel_result *rtl) {
    verify_report *report = run->report;
    const shadow_job *modelled = &run->modelled[number];
    run->is_answered[number] = true;
    run->slot_of[number] = modelled->has_started ? modelled->slot : VERIFY_NO_SLOT;
    report->jobs++;
    report->sharing_jobs += modelled->job.shares;
    report->model_cycles += modelled->result.cycles;
    if (rtl) {
        report->cancelled += rtl->outcome == ACCEL_CANCELLED && rtl->nodes > 0;
        report->nodes += rtl->nodes;
        report->rtl_cycles += rtl->cycles;
    }
    if (rtl && results_agree(&modelled->result, rtl) && !modelled->turn.is_found)
        return;
    verify_mismatch *first = note_mismatch(run, number);
    if (first && rtl)
        first->rtl = *rtl;
    else if (first)
        first->is_unanswered = true;
}

bool verify_entries_agree(const core_entry *model, const core_entry *rtl) {
    return model->key == rtl->key && model->move == rtl->move && model->score == rtl->score &&
           model->depth == rtl->depth && model->side == rtl->side &&
           model->generation == rtl->generation && model->is_lower_bound == rtl->is_lower_bound;
}

void verify_batch_judge_entry(verify_batch *run, int number, const core_entry *model,
                              const core_entry *rtl) {
    run->report->entries += rtl != NULL;
    if (model && rtl && verify_entries_agree(model, rtl))
        return;
    verify_mismatch *first = note_mismatch(run, number);
    if (first) {
        first->is_of_entries = true;
        first->model_entry = model ? *model : (core_entry){0};
        first->rtl_entry = rtl ? *rtl : (core_entry){0};
    }
}

/* Now and then there are only a few, so that the other slots join their crews. */
static int jobs_at_once(const verify_batch *run, int next) {
    int stretch = next / STRETCH_JOBS;
    return run->shadow && stretch % 2 ? 1 + stretch % FEW_JOBS_MAX
                                      : accel_slots(run->rtl) + JOBS_QUEUED;
}

void verify_batch_feed(verify_batch *run, bool (*takes)(const accel_job *job),
                       int (*poll)(verify_batch *run, int newest, int silent_polls)) {
    rng cancels = {~(uint64_t)run->seed};
    for (int next = 0, in_flight = 0, silent_polls = 0; !verify_batch_is_over(run);) {
        int most = jobs_at_once(run, next);
        for (; next < run->job_count && in_flight < most; next++)
            in_flight += takes(&run->jobs[next]) && accel_submit(run->rtl, &run->jobs[next]);
        if (in_flight == 0)
            return;
        int victim = next - 1 - rng_below(&cancels, CANCEL_ONE_IN * most);
        if (victim >= 0 && victim >= next - 2 * most && victim % CANCEL_ONE_IN == 0) {
            run->modelled[victim].is_cancelled = true;
            accel_cancel(run->rtl, (uint16_t)victim);
        }
        int judged = poll(run, next - 1, silent_polls);
        if (judged < 0)
            return;
        in_flight -= judged;
        silent_polls = judged ? 0 : silent_polls + 1;
    }
}
