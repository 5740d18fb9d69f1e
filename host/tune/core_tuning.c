#include "tune/core_tuning.h"

#include <stdlib.h>

#include "base/output.h"
#include "eval/eval.h"
#include "eval/network/file.h"
#include "eval/weights.h"

static status fit(const core_tuning_options *options, core_sampler *sampler, eval_weights *weights,
                  core_tuning_report *report, error_message *error) {
    for (int i = 0; i < options->path_count; i++) {
        status result = core_sampler_read(sampler, options->paths[i], error);
        if (result != STATUS_OK)
            return result;
    }
    if (sampler->skipped)
        options->on_note(&sampler->first_problem);
    if (sampler->fitted.count == 0)
        return error_set(error, STATUS_BAD_INPUT, "no position is left to fit; give more games");
    *report = (core_tuning_report){
        .games = sampler->games,
        .skipped = sampler->skipped,
        .positions = sampler->fitted.count,
        .held_out_positions = sampler->held_out.count,
        .start_error_cp = core_fit_error(&sampler->held_out, &weights->core),
    };
    if (!core_fit(&sampler->fitted, &options->fit, &weights->core))
        return error_set(error, STATUS_FAILED, "out of memory");
    report->error_cp = core_fit_error(&sampler->held_out, &weights->core);
    return weights_save(options->output_path, weights, error);
}

status core_tuning_run(const core_tuning_options *options, core_tuning_report *report,
                       error_message *error) {
    core_sampler sampler = {.per_move = (int)options->samples_per_move,
                            .random = {(uint64_t)options->fit.seed}};
    network *net = NULL;
    eval_weights *weights = NULL;
    output_claim claim = {0};
    status result = eval_weights_load(options->start_path, &weights, error);
    if (result == STATUS_OK && (options->network_path || !options->start_path))
        result = network_load(options->network_path, &net, error);
    if (result == STATUS_OK)
        result = weights_check_output(options->output_path, error);
    if (result == STATUS_OK)
        result = output_claim_take(&claim, options->output_path, error);
    if (result == STATUS_OK) {
        sampler.net = net;
        sampler.host = eval_create(weights);
        result = sampler.host ? fit(options, &sampler, weights, report, error)
                              : error_set(error, STATUS_FAILED, "out of memory");
    }
    output_claim_release(&claim);
    eval_destroy(sampler.host);
    network_destroy(net);
    free(sampler.fitted.items);
    free(sampler.held_out.items);
    free(weights);
    return result;
}
