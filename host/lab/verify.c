#include "lab/verify.h"

#include <assert.h>
#include <stdlib.h>

#include "lab/verify_batch.h"

/* Without a watcher a job that shares has the core to itself, which is slow. */
enum { SHARING_PERCENT = 75, UNWATCHED_SHARING_PERCENT = 8 };

static bool is_watched(const verify_config *config) {
    return !config->on_boards && !config->is_unwatched;
}

/* Batches of given positions have seeds in a row, so that each goes on where the last left off. */
static void choose_jobs(verify_batch *run) {
    const verify_config *config = run->config;
    uint64_t count = (uint64_t)config->position_count;
    random_jobs_start(&run->source, (uint64_t)run->seed);
    random_jobs_choose_margins(&run->source);
    for (int number = 0; number < run->job_count; number++) {
        if (count) {
            uint64_t place = (uint64_t)run->seed % count * VERIFY_BATCH_JOBS + (uint64_t)number;
            random_jobs_at(&run->source, &config->positions[place % count], &run->jobs[number]);
        } else {
            random_jobs_next(&run->source, &run->jobs[number]);
        }
        run->jobs[number].tag = (uint16_t)number;
        random_jobs_widen(&run->source,
                          is_watched(config) ? SHARING_PERCENT : UNWATCHED_SHARING_PERCENT,
                          &run->jobs[number]);
        if (!is_watched(config) && run->jobs[number].shares) {
            run->jobs[number].features |= ACCEL_HASH;
            run->jobs[number].report_depth = 1;
        }
        core_job_normalize(&run->jobs[number], &run->modelled[number].job);
        run->slot_of[number] = VERIFY_NO_SLOT;
    }
}

static status open_both(verify_batch *run, error_message *error) {
    const verify_config *config = run->config;
    if (is_watched(config) && !(run->shadow = calloc(1, sizeof *run->shadow)))
        return error_set(error, STATUS_FAILED, "out of memory for the model");
    if (run->shadow) {
        run->shadow->jobs = run->modelled;
        run->shadow->compares_turns = config->compares_turns || config->replay.count;
        shadow_begin(run->shadow);
    }
    accel_config rtl_config = {.kind = config->on_boards ? ACCEL_USB : ACCEL_SIM,
                               .cores = 1,
                               .trace_path = run->report->jobs ? NULL : config->trace_path,
                               .state_seed = (uint32_t)run->seed | 1,
                               .stall_seed = (uint32_t)run->seed | 1,
                               .usb = config->usb,
                               .margins = &run->source.margins,
                               .watcher = run->shadow ? &run->shadow->watcher : NULL};
    rtl_config.usb.awaits_cancelled = true;
    status result = accel_open(&rtl_config, &run->source.weights, &run->rtl, error);
    if (result != STATUS_OK)
        return result;
    int cores = accel_slots(run->rtl) / CORE_SLOTS;
    if (!(run->models = calloc((size_t)cores, sizeof *run->models)))
        return error_set(error, STATUS_FAILED, "out of memory for the model");
    for (int core = 0; core < cores; core++)
        core_model_load(&run->models[core], accel_weights(run->rtl), &run->source.margins);
    if (run->shadow)
        shadow_follow_with(run->shadow, run->models);
    return STATUS_OK;
}

static status run_batch(const verify_config *config, int64_t seed, const verify_mismatch *known,
                        verify_report *report, error_message *error) {
    verify_batch *run = calloc(1, sizeof *run);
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
            verify_replay(run, known);
        else if (run->shadow)
            verify_in_step(run);
        else
            verify_by_results(run);
        accel_take_news(run->rtl, &report->news);
    }
    accel_close(run->rtl);
    free(run->models);
    free(run->shadow);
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
    assert(is_watched(config) || !(config->compares_turns || config->replay.count));
    *report = (verify_report){0};
    if (config->replay.count)
        return run_replay(config, report, error);
    rng seeds = {~(uint64_t)config->seed};
    int64_t seed = config->seed;
    status result = STATUS_OK;
    while (result == STATUS_OK && report->jobs < config->jobs &&
           !(config->stop_at_mismatch && report->mismatches)) {
        result = run_batch(config, seed, NULL, report, error);
        /* A random one is short enough for any JSON reader. */
        seed = config->position_count ? seed % INT64_MAX + 1 : (int64_t)(rng_next(&seeds) >> 16);
    }
    return result;
}
