/* For a core that shows only its frames, as a board does. When each turn was taken is unknown, so
 * the jobs that keep to themselves run side by side, and then those that share run one by one. */
#include "lab/verify_batch.h"

enum { ADVICE_FOR_A_JOB = 4, POLLS_MAX = 4000 };

/* With the core to itself, a job is joined by each slot in the ring's order. */
static void run_crew(core_model_slot *holder) {
    core_model_slot *slots = holder->core->slots;
    for (ptrdiff_t turn = holder - slots; holder->job; turn++)
        if (!core_model_run(&slots[turn % CORE_SLOTS], 1))
            core_model_join(&slots[turn % CORE_SLOTS]);
}

/* Runs the job in the model of the slot that the RTL gave it to. A cancel is made to land in the
 * same turn, so that the slot's tables stay the same too. */
static void run_model(verify_batch *run, const accel_result *rtl) {
    shadow_job *job = &run->modelled[rtl->tag];
    bool was_cancelled = rtl->outcome == ACCEL_CANCELLED && job->is_cancelled;
    job->result = (accel_result){.tag = rtl->tag, .outcome = ACCEL_CANCELLED};
    if (was_cancelled && rtl->nodes == 0)
        return;
    core_model_slot *slot = &run->models[rtl->slot / CORE_SLOTS].slots[rtl->slot % CORE_SLOTS];
    job->slot = rtl->slot;
    job->has_started = true;
    core_model_start(slot, &job->job);
    if (was_cancelled) {
        core_model_run(slot, (int64_t)rtl->cycles - 1);
        core_model_cancel(slot);
    }
    if (job->job.takes_help)
        run_crew(slot);
    core_model_run(slot, INT64_MAX);
    job->result = slot->result;
}

static int collect(verify_batch *run, int newest, int silent_polls) {
    accel_result result;
    if (accel_poll(run->rtl, &result, 1)) {
        run_model(run, &result);
        verify_batch_judge(run, result.tag, &result);
        return 1;
    }
    if (run->config->on_boards || silent_polls < POLLS_MAX)
        return 0;
    verify_batch_judge(run, newest, NULL);
    return -1;
}

/* A link may drop entries, and they may come after their job's result. */
static void check_entries(verify_batch *run, int number, const entry_queue *expected) {
    for (core_entry rtl; accel_take_entry(run->rtl, &rtl);) {
        const core_entry *same = NULL;
        for (int i = 0; i < ENTRY_QUEUE_LENGTH && !same; i++)
            if (verify_entries_agree(&expected->entries[i], &rtl))
                same = &expected->entries[i];
        verify_batch_judge_entry(run, number, same, &rtl);
    }
}

static void keep_newest(void *queue, const core_entry *entry) {
    entry_queue *expected = queue;
    expected->entries[expected->first++ % ENTRY_QUEUE_LENGTH] = *entry;
}

static void advise(verify_batch *run, const accel_job *job) {
    core_entry entry = random_jobs_entry(&run->source.random, job);
    core_residual residual = random_jobs_residual(&run->source.random, job);
    accel_give_entry(run->rtl, &entry);
    accel_give_residuals(run->rtl, &residual, 1);
    for (int core = 0; core < accel_slots(run->rtl) / CORE_SLOTS; core++) {
        core_model_take_entry(&run->models[core], &entry);
        core_model_take_residual(&run->models[core], residual);
    }
}

static bool keeps_to_itself(const accel_job *job) {
    return !job->shares;
}

void verify_by_results(verify_batch *run) {
    for (int number = 0; number < run->job_count; number++) {
        if (!run->jobs[number].shares)
            run->jobs[number].report_depth = run->modelled[number].job.report_depth = 0;
        /* Nor is it known which of an annex's answers came in time. */
        if (run->config->on_boards)
            run->jobs[number].uses_annex = run->modelled[number].job.uses_annex = false;
    }
    verify_batch_feed(run, keeps_to_itself, collect);

    entry_queue expected = {0};
    for (int core = 0; core < accel_slots(run->rtl) / CORE_SLOTS; core++) {
        run->models[core].report = keep_newest;
        run->models[core].context = &expected;
    }
    for (int number = 0; number < run->job_count && !verify_batch_is_over(run); number++) {
        if (!run->jobs[number].shares)
            continue;
        for (int given = 0; given < ADVICE_FOR_A_JOB; given++)
            advise(run, &run->jobs[number]);
        run->modelled[number].is_cancelled = false;
        accel_submit(run->rtl, &run->jobs[number]);
        for (int polls = 0; collect(run, number, polls) == 0;)
            polls++;
        check_entries(run, number, &expected);
    }
}
