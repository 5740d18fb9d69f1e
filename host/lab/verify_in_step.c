/* All jobs side by side, with advice arriving while they run: see shadow.h. */
#include "lab/verify_batch.h"

enum {
    POLLS_MAX = 4000, /* many times what any job's budget allows */
    DRAINING_POLLS = 4,
    TRACED_TURNS_BEFORE = 3,
    ADVICE_IN_A_REPLAY = 8,
};

static void advise(verify_batch *run, rng *random, const accel_job *job) {
    core_entry entry = random_jobs_entry(random, job);
    if (shadow_give_entry(run->shadow, &entry))
        accel_give_entry(run->rtl, &entry);
    core_residual residuals[4];
    int count = 0;
    for (int wanted = rng_below(random, COUNT_OF(residuals) + 1); count < wanted; count++) {
        residuals[count] = random_jobs_residual(random, job);
        if (!shadow_give_residual(run->shadow, residuals[count]))
            break;
    }
    accel_give_residuals(run->rtl, residuals, count);
}

static void check_entries(verify_batch *run, int newest) {
    for (core_entry rtl, model; !verify_batch_is_over(run) && accel_take_entry(run->rtl, &rtl);) {
        int tag;
        bool is_expected = shadow_take_report(run->shadow, &model, &tag);
        verify_batch_judge_entry(run, is_expected ? tag : newest, is_expected ? &model : NULL,
                                 &rtl);
    }
}

/* Faulty RTL may never answer. */
static int collect(verify_batch *run, int newest, int silent_polls) {
    accel_result result;
    int count = accel_poll(run->rtl, &result, 1);
    bool has_hung = !count && silent_polls >= POLLS_MAX;
    int number = count ? result.tag : 0;
    while (has_hung && run->is_answered[number])
        number++;
    if (count || has_hung) {
        shadow_job *job = &run->modelled[number];
        if (count && !job->has_started && job->is_cancelled && result.nodes == 0)
            job->result = (accel_result){.tag = result.tag, .outcome = ACCEL_CANCELLED};
        else
            shadow_finish(run->shadow, job);
        verify_batch_judge(run, number, count ? &result : NULL);
    }
    check_entries(run, newest);
    return has_hung ? -1 : count;
}

static void drain(verify_batch *run, int newest) {
    for (int polls = 0; polls < DRAINING_POLLS && !run->report->mismatches; polls++)
        collect(run, newest, 0);
    core_entry model;
    for (int tag; !run->report->mismatches && shadow_take_report(run->shadow, &model, &tag);)
        verify_batch_judge_entry(run, tag, &model, NULL);
}

static bool takes_any(const accel_job *job) {
    (void)job;
    return true;
}

static int advise_and_collect(verify_batch *run, int newest, int silent_polls) {
    rng *random = &run->source.random;
    advise(run, random, &run->jobs[max_int(newest - rng_below(random, CORE_SLOTS), 0)]);
    return collect(run, newest, silent_polls);
}

void verify_in_step(verify_batch *run) {
    verify_batch_feed(run, takes_any, advise_and_collect);
    drain(run, run->job_count - 1);
}

void verify_replay(verify_batch *run, const verify_mismatch *known) {
    const verify_job_list *list = &run->config->replay;
    run->shadow->watcher.pauses_trace = known != NULL;
    for (int number = 0; number < run->job_count; number++)
        run->is_answered[number] = true;
    for (int i = 0; i < list->count && !run->report->mismatches; i++) {
        const accel_job *job = &run->jobs[list->numbers[i]];
        if (known && known->job.tag == job->tag) {
            uint32_t turn = known->turn.model.number;
            /* A crew takes a turn in every cycle. */
            uint32_t before = TRACED_TURNS_BEFORE * (job->takes_help ? CORE_SLOTS : 1);
            run->shadow->first_traced = turn > before ? turn - before : 0;
            run->shadow->last_traced = turn;
        }
        rng random = {(uint64_t)run->seed + job->tag};
        for (int given = 0; given < ADVICE_IN_A_REPLAY; given++)
            advise(run, &random, job);
        run->is_answered[job->tag] = false;
        accel_submit(run->rtl, job);
        for (int polls = 0; collect(run, job->tag, polls) == 0;)
            polls++;
        drain(run, job->tag);
    }
}
