#include "lab/verify.h"

#include <assert.h>
#include <stdlib.h>

#include "core/random_jobs.h"

enum { CYCLES_TOLERANCE_PERCENT = 2, POLLS_MAX = 4000, JOBS_QUEUED = 4, CANCEL_ONE_IN = 4 };
enum { TRACED_TURNS_BEFORE = 3, NO_SLOT = -1 };

bool verify_results_agree(const accel_result *model, const accel_result *rtl) {
    uint64_t gap =
        model->cycles > rtl->cycles ? model->cycles - rtl->cycles : rtl->cycles - model->cycles;
    return model->tag == rtl->tag && model->outcome == rtl->outcome && model->score == rtl->score &&
           model->move == rtl->move && model->nodes == rtl->nodes && model->leaves == rtl->leaves &&
           gap * 100 <= rtl->cycles * CYCLES_TOLERANCE_PERCENT;
}

typedef struct {
    const verify_config *config;
    int64_t seed;
    int job_count;
    verify_report *report;
    accel *rtl;
    turn_log *turns; /* NULL unless they are compared */
    random_jobs source;
    /* By number, which is a job's tag too */
    accel_job jobs[VERIFY_BATCH_JOBS];
    bool is_cancelled[VERIFY_BATCH_JOBS], is_answered[VERIFY_BATCH_JOBS];
    int slot_of[VERIFY_BATCH_JOBS];
    core_model_tables tables;
    core_model_slot *slots;
} batch;

static void step_model(batch *run, int64_t turns, verify_mismatch *trial) {
    core_model_slot *slot = &run->slots[trial->rtl.slot];
    if (run->turns && (!trial->is_unanswered || run->config->replay.count))
        turn_log_follow(run->turns, trial->rtl.slot, slot, turns, &trial->turn);
    else
        core_model_run(slot, turns);
}

/* Runs the job in the model of the slot that the RTL gave it to. A cancel is made to land in the
 * same turn, so that the slot's tables stay the same too. */
static accel_result run_model(batch *run, verify_mismatch *trial) {
    const accel_result *rtl = &trial->rtl;
    accel_job normal;
    core_job_normalize(&trial->job, &normal);
    bool was_cancelled = rtl->outcome == ACCEL_CANCELLED && run->is_cancelled[rtl->tag];
    if (was_cancelled && rtl->nodes == 0)
        return (accel_result){.tag = rtl->tag, .outcome = ACCEL_CANCELLED};
    core_model_slot *slot = &run->slots[rtl->slot];
    run->slot_of[rtl->tag] = rtl->slot;
    core_model_start(slot, &normal);
    if (was_cancelled) {
        step_model(run, (int64_t)rtl->cycles - 1, trial);
        core_model_cancel(slot);
    }
    step_model(run, INT64_MAX, trial);
    if (run->turns)
        turn_log_clear(run->turns, rtl->slot);
    return slot->result;
}

static void compare(batch *run, const accel_result *rtl, bool is_unanswered) {
    verify_report *report = run->report;
    verify_mismatch trial = {run->seed, run->job_count, run->jobs[rtl->tag], .rtl = *rtl,
                             .is_unanswered = is_unanswered};
    run->is_answered[rtl->tag] = true;
    trial.model = run_model(run, &trial);
    report->jobs++;
    report->cancelled += rtl->outcome == ACCEL_CANCELLED && rtl->nodes > 0;
    report->nodes += rtl->nodes;
    report->model_cycles += trial.model.cycles;
    report->rtl_cycles += rtl->cycles;
    if ((verify_results_agree(&trial.model, rtl) && !trial.turn.is_found) || report->mismatches++)
        return;
    for (int number = 0; number <= rtl->tag; number++)
        if (run->slot_of[number] == rtl->slot)
            trial.in_slot.numbers[trial.in_slot.count++] = number;
    report->first = trial;
}

static bool is_over(const verify_config *config, const verify_report *report) {
    return config->stop_at_mismatch && report->mismatches;
}

/* Faulty RTL may never answer. The limit is many times what any job's budget allows. */
static bool has_hung(batch *run, int silent_polls) {
    if (run->config->on_boards || silent_polls < POLLS_MAX)
        return false;
    accel_result none = {.outcome = ACCEL_FAILED};
    while (run->is_answered[none.tag])
        none.tag++;
    compare(run, &none, true);
    return true;
}

static void feed(batch *run) {
    rng cancels = {~(uint64_t)run->seed};
    int in_flight = accel_slots(run->rtl) + JOBS_QUEUED;
    int sent = 0;
    int answered = 0;
    for (int silent_polls = 0; answered < run->job_count && !is_over(run->config, run->report);) {
        for (; sent < run->job_count && sent - answered < in_flight; sent++)
            accel_submit(run->rtl, &run->jobs[sent]);
        int victim = sent - 1 - rng_below(&cancels, CANCEL_ONE_IN * in_flight);
        if (victim >= 0 && victim >= sent - 2 * in_flight && victim % CANCEL_ONE_IN == 0) {
            run->is_cancelled[victim] = true;
            accel_cancel(run->rtl, (uint16_t)victim);
        }
        accel_result result;
        if (accel_poll(run->rtl, &result, 1)) {
            compare(run, &result, false);
            answered++;
            silent_polls = 0;
        } else if (has_hung(run, ++silent_polls)) {
            return;
        }
    }
}

/* Keeps the trace to the turns around `known`'s, if that is not NULL. */
static void replay(batch *run, const verify_mismatch *known) {
    const verify_job_list *list = &run->config->replay;
    run->turns->watcher.pauses_trace = known != NULL;
    for (int number = 0; number < run->job_count; number++)
        run->is_answered[number] = true;
    for (int i = 0; i < list->count && !run->report->mismatches; i++) {
        const accel_job *job = &run->jobs[list->numbers[i]];
        if (known && known->job.tag == job->tag) {
            uint32_t turn = known->turn.model.number;
            run->turns->first_traced = turn > TRACED_TURNS_BEFORE ? turn - TRACED_TURNS_BEFORE : 0;
            run->turns->last_traced = turn;
        }
        run->is_answered[job->tag] = false;
        accel_submit(run->rtl, job);
        accel_result result;
        for (int silent_polls = 1; !accel_poll(run->rtl, &result, 1); silent_polls++)
            if (has_hung(run, silent_polls))
                return;
        compare(run, &result, false);
    }
}

/* Batches of given positions have seeds in a row, so that each goes on where the last left off. */
static void choose_jobs(batch *run) {
    const verify_config *config = run->config;
    uint64_t count = (uint64_t)config->position_count;
    random_jobs_start(&run->source, (uint64_t)run->seed);
    for (int number = 0; number < run->job_count; number++) {
        if (count) {
            uint64_t place = (uint64_t)run->seed % count * VERIFY_BATCH_JOBS + (uint64_t)number;
            random_jobs_at(&run->source, &config->positions[place % count], &run->jobs[number]);
        } else {
            random_jobs_next(&run->source, &run->jobs[number]);
        }
        run->jobs[number].tag = (uint16_t)number;
        run->slot_of[number] = NO_SLOT;
    }
}

static status open_both(batch *run, error_message *error) {
    const verify_config *config = run->config;
    if ((config->compares_turns || config->replay.count) && !(run->turns = turn_log_create()))
        return error_set(error, STATUS_FAILED, "out of memory for the turns");
    accel_config rtl_config = {.kind = config->on_boards ? ACCEL_USB : ACCEL_SIM,
                               .cores = 1,
                               .trace_path = run->report->jobs ? NULL : config->trace_path,
                               .state_seed = (uint32_t)run->seed | 1,
                               .stall_seed = (uint32_t)run->seed | 1,
                               .usb = config->usb,
                               .watcher = run->turns ? &run->turns->watcher : NULL};
    rtl_config.usb.awaits_cancelled = true;
    status result = accel_open(&rtl_config, &run->source.weights, &run->rtl, error);
    if (result != STATUS_OK)
        return result;
    if (!(run->slots = calloc((size_t)accel_slots(run->rtl), sizeof *run->slots)))
        return error_set(error, STATUS_FAILED, "out of memory for the model");
    core_model_tables_fill(&run->tables, accel_weights(run->rtl));
    for (int slot = 0; slot < accel_slots(run->rtl); slot++)
        core_model_forget(&run->slots[slot], &run->tables);
    return STATUS_OK;
}

static status run_batch(const verify_config *config, int64_t seed, const verify_mismatch *known,
                        verify_report *report, error_message *error) {
    batch *run = calloc(1, sizeof *run);
    if (!run)
        return error_set(error, STATUS_FAILED, "out of memory for the jobs");
    int64_t left = config->replay.count ? VERIFY_BATCH_JOBS : config->jobs - report->jobs;
    run->config = config;
    run->seed = seed;
    run->job_count = left < VERIFY_BATCH_JOBS ? (int)left : VERIFY_BATCH_JOBS;
    run->report = report;
    choose_jobs(run);
    status result = open_both(run, error);
    if (result == STATUS_OK) {
        if (config->replay.count)
            replay(run, known);
        else
            feed(run);
        accel_take_news(run->rtl, &report->news);
    }
    accel_close(run->rtl);
    free(run->slots);
    free(run->turns);
    free(run);
    return result;
}

/* To trace, it runs twice: the first time finds the turn. */
static status run_replay(const verify_config *config, verify_report *report, error_message *error) {
    verify_config untraced = *config;
    untraced.trace_path = NULL;
    status result = run_batch(&untraced, config->seed, NULL, report, error);
    if (result != STATUS_OK || !config->trace_path)
        return result;
    verify_report again = {0};
    const verify_mismatch *known = report->first.turn.is_found ? &report->first : NULL;
    return run_batch(config, config->seed, known, &again, error);
}

status verify_run(const verify_config *config, verify_report *report, error_message *error) {
    assert(!config->on_boards || !(config->compares_turns || config->replay.count));
    *report = (verify_report){0};
    if (config->replay.count)
        return run_replay(config, report, error);
    rng seeds = {~(uint64_t)config->seed};
    int64_t seed = config->seed;
    status result = STATUS_OK;
    while (result == STATUS_OK && report->jobs < config->jobs && !is_over(config, report)) {
        result = run_batch(config, seed, NULL, report, error);
        /* A random one is short enough for any JSON reader. */
        seed = config->position_count ? seed % INT64_MAX + 1 : (int64_t)(rng_next(&seeds) >> 16);
    }
    return result;
}
