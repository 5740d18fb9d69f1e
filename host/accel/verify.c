#include "accel/verify.h"

#include <stddef.h>

#include "accel/random_jobs.h"

enum { CYCLES_TOLERANCE_PERCENT = 2, POLLS_MAX = 2000 };

bool verify_results_agree(const accel_result *model, const accel_result *rtl) {
    uint64_t gap =
        model->cycles > rtl->cycles ? model->cycles - rtl->cycles : rtl->cycles - model->cycles;
    return model->tag == rtl->tag && model->outcome == rtl->outcome && model->score == rtl->score &&
           model->move == rtl->move && model->nodes == rtl->nodes && model->leaves == rtl->leaves &&
           gap * 100 <= rtl->cycles * CYCLES_TOLERANCE_PERCENT;
}

/* Faulty RTL may never answer. The limit is many times what any job's budget allows. */
static bool run_or_give_up(accel *rtl, const accel_job *job, accel_result *result) {
    accel_submit(rtl, job);
    for (int polls = 0; polls < POLLS_MAX; polls++) {
        if (accel_poll(rtl, result, 1))
            return true;
    }
    *result = (accel_result){.tag = job->tag, .outcome = ACCEL_FAILED};
    return false;
}

static status run_batch(const verify_config *config, int64_t seed, verify_report *report,
                        error_message *error) {
    random_jobs source;
    random_jobs_start(&source, (uint64_t)seed);
    accel_config model_config = {.kind = ACCEL_MODEL, .cores = 1};
    accel_config rtl_config = {.kind = ACCEL_SIM,
                               .cores = 1,
                               .trace_path = report->jobs ? NULL : config->trace_path,
                               .state_seed = (uint32_t)seed | 1};
    accel *model = NULL;
    accel *rtl = NULL;
    status result = accel_open(&model_config, &source.weights, &model, error);
    if (result == STATUS_OK)
        result = accel_open(&rtl_config, &source.weights, &rtl, error);

    bool answers = result == STATUS_OK;
    for (int i = 0; answers && i < VERIFY_BATCH_JOBS && report->jobs < config->jobs; i++) {
        verify_mismatch trial = {.seed = seed, .jobs = i + 1};
        random_jobs_next(&source, &trial.job);
        trial.model = accel_run(model, &trial.job);
        answers = run_or_give_up(rtl, &trial.job, &trial.rtl);
        report->jobs++;
        report->nodes += trial.rtl.nodes;
        report->model_cycles += trial.model.cycles;
        report->rtl_cycles += trial.rtl.cycles;
        if (!verify_results_agree(&trial.model, &trial.rtl) && report->mismatches++ == 0)
            report->first = trial;
    }
    accel_close(rtl);
    accel_close(model);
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
