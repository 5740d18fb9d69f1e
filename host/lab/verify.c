#include "lab/verify.h"

#include <stdlib.h>

#include "core/model.h"
#include "core/random_jobs.h"

enum { CYCLES_TOLERANCE_PERCENT = 2, POLLS_MAX = 4000, JOBS_QUEUED = 4, CANCEL_ONE_IN = 4 };

bool verify_results_agree(const accel_result *model, const accel_result *rtl) {
    uint64_t gap =
        model->cycles > rtl->cycles ? model->cycles - rtl->cycles : rtl->cycles - model->cycles;
    return model->tag == rtl->tag && model->outcome == rtl->outcome && model->score == rtl->score &&
           model->move == rtl->move && model->nodes == rtl->nodes && model->leaves == rtl->leaves &&
           gap * 100 <= rtl->cycles * CYCLES_TOLERANCE_PERCENT;
}

typedef struct {
    random_jobs *source;
    rng cancels;
    accel_job jobs[VERIFY_BATCH_JOBS]; /* by tag */
    bool is_cancelled[VERIFY_BATCH_JOBS], is_answered[VERIFY_BATCH_JOBS];
    core_model_tables tables;
    core_model_slot slots[];
} batch;

/* Runs the job in the model of the slot that the RTL gave it to. A cancel is made to land in the
 * same turn, so that the slot's tables stay the same too. */
static accel_result run_model(batch *run, const accel_result *rtl) {
    accel_job normal;
    core_job_normalize(&run->jobs[rtl->tag], &normal);
    bool was_cancelled = rtl->outcome == ACCEL_CANCELLED && run->is_cancelled[rtl->tag];
    if (was_cancelled && rtl->nodes == 0)
        return (accel_result){.tag = rtl->tag, .outcome = ACCEL_CANCELLED};
    core_model_slot *slot = &run->slots[rtl->slot];
    core_model_start(slot, &normal);
    if (was_cancelled) {
        core_model_run(slot, (int64_t)rtl->cycles - 1);
        core_model_cancel(slot);
    }
    core_model_run(slot, INT64_MAX);
    return slot->result;
}

static void compare(batch *run, verify_mismatch trial, verify_report *report) {
    run->is_answered[trial.rtl.tag] = true;
    trial.job = run->jobs[trial.rtl.tag];
    trial.model = run_model(run, &trial.rtl);
    report->jobs++;
    report->cancelled += trial.rtl.outcome == ACCEL_CANCELLED && trial.rtl.nodes > 0;
    report->nodes += trial.rtl.nodes;
    report->model_cycles += trial.model.cycles;
    report->rtl_cycles += trial.rtl.cycles;
    if (!verify_results_agree(&trial.model, &trial.rtl) && report->mismatches++ == 0)
        report->first = trial;
}

static void feed(batch *run, accel *rtl, const verify_config *config, verify_mismatch trial,
                 verify_report *report) {
    int in_flight = accel_slots(rtl) + JOBS_QUEUED;
    int sent = 0;
    int answered = 0;
    for (int silent_polls = 0;
         answered < trial.jobs && !(config->stop_at_mismatch && report->mismatches);) {
        for (; sent < trial.jobs && sent - answered < in_flight; sent++) {
            random_jobs_next(run->source, &run->jobs[sent]);
            run->jobs[sent].tag = (uint16_t)sent;
            accel_submit(rtl, &run->jobs[sent]);
        }
        int victim = sent - 1 - rng_below(&run->cancels, CANCEL_ONE_IN * in_flight);
        if (victim >= 0 && victim >= sent - 2 * in_flight && victim % CANCEL_ONE_IN == 0) {
            run->is_cancelled[victim] = true;
            accel_cancel(rtl, (uint16_t)victim);
        }
        if (accel_poll(rtl, &trial.rtl, 1)) {
            compare(run, trial, report);
            answered++;
            silent_polls = 0;
        } else if (!config->on_boards && ++silent_polls == POLLS_MAX) {
            /* Faulty RTL may never answer. The limit is many times what any job's budget allows. */
            trial.rtl = (accel_result){.outcome = ACCEL_FAILED};
            while (run->is_answered[trial.rtl.tag])
                trial.rtl.tag++;
            compare(run, trial, report);
            return;
        }
    }
}

static status run_batch(const verify_config *config, int64_t seed, verify_report *report,
                        error_message *error) {
    random_jobs *source = malloc(sizeof *source);
    if (!source)
        return error_set(error, STATUS_FAILED, "out of memory for the jobs");
    random_jobs_start(source, (uint64_t)seed);
    accel_config rtl_config = {.kind = config->on_boards ? ACCEL_USB : ACCEL_SIM,
                               .cores = 1,
                               .trace_path = report->jobs ? NULL : config->trace_path,
                               .state_seed = (uint32_t)seed | 1,
                               .stall_seed = (uint32_t)seed | 1,
                               .usb = config->usb};
    rtl_config.usb.awaits_cancelled = true;
    accel *rtl = NULL;
    status result = accel_open(&rtl_config, &source->weights, &rtl, error);
    batch *run =
        rtl ? calloc(1, sizeof *run + (size_t)accel_slots(rtl) * sizeof(core_model_slot)) : NULL;
    if (run) {
        run->source = source;
        run->cancels.state = ~(uint64_t)seed;
        core_model_tables_fill(&run->tables, &source->weights);
        for (int slot = 0; slot < accel_slots(rtl); slot++)
            core_model_forget(&run->slots[slot], &run->tables);
        int64_t left = config->jobs - report->jobs;
        verify_mismatch trial = {.seed = seed,
                                 .jobs = left < VERIFY_BATCH_JOBS ? left : VERIFY_BATCH_JOBS};
        feed(run, rtl, config, trial, report);
        accel_take_news(rtl, &report->news);
    } else if (result == STATUS_OK) {
        result = error_set(error, STATUS_FAILED, "out of memory for the model");
    }
    accel_close(rtl);
    free(run);
    free(source);
    return result;
}

status verify_run(const verify_config *config, verify_report *report, error_message *error) {
    *report = (verify_report){0};
    rng seeds = {~(uint64_t)config->seed};
    int64_t seed = config->seed;
    status result = STATUS_OK;
    while (result == STATUS_OK && report->jobs < config->jobs &&
           !(config->stop_at_mismatch && report->mismatches)) {
        result = run_batch(config, seed, report, error);
        seed = (int64_t)(rng_next(&seeds) >> 16); /* short enough for any JSON reader */
    }
    return result;
}
