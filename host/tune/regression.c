#include "tune/regression.h"

#include <limits.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "base/output.h"
#include "base/random.h"
#include "base/safe_file.h"
#include "tune/checkpoint.h"
#include "tune/training_file.h"

enum { SUFFIX_MAX_BYTES = 32 };

typedef struct {
    const regression_options *options;
    training_set *set;
    bool resumed;
    char checkpoint_path[PATH_MAX];
    checkpoint saved;
    real_pair prior[WEIGHT_PAIRS];
    eval_weights rounded;
} regression;

static status claim_output(const regression_options *options, output_claim *claim,
                           error_message *error) {
    if (strlen(options->output_path) >= PATH_MAX - SUFFIX_MAX_BYTES) {
        return error_set(error, STATUS_BAD_INPUT, "the output's path is too long");
    }
    status result = weights_check_output(options->output_path, error);
    return result == STATUS_OK ? output_claim_take(claim, options->output_path, error) : result;
}

static status read_file(regression *run, const char *path, error_message *error) {
    error_message note;
    status result = training_file_read(run->set, path, &note, error);
    if (result == STATUS_OK && note.text[0]) {
        run->options->on_note(run->options->context, &note);
    }
    return result;
}

static uint64_t hash_bytes(uint64_t hash, const void *bytes, size_t size) {
    for (size_t index = 0; index < size; index++) {
        hash = rng_next(&(rng){hash ^ ((const uint8_t *)bytes)[index]});
    }
    return hash;
}

static uint64_t fingerprint_run(const regression *run) {
    const regression_options *options = run->options;
    const int64_t selfplay[] = {options->rounds, options->selfplay.games, options->selfplay.nodes};
    uint64_t hash = hash_bytes(run->set->fingerprint, run->prior, sizeof run->prior);
    hash = hash_bytes(hash, &options->fit, sizeof options->fit);
    return hash_bytes(hash, selfplay, sizeof selfplay);
}

static status resume_or_begin(regression *run, error_message *error) {
    uint64_t fingerprint = fingerprint_run(run);
    run->resumed = access(run->checkpoint_path, F_OK) == 0;
    if (!run->resumed) {
        run->saved.fingerprint = fingerprint;
        memcpy(run->saved.fit.weights, run->prior, sizeof run->prior);
        return checkpoint_save(run->checkpoint_path, &run->saved, error);
    }
    status result = checkpoint_load(run->checkpoint_path, &run->saved, error);
    if (result == STATUS_OK &&
        (run->saved.fingerprint != fingerprint || run->saved.round > run->options->rounds)) {
        return error_set(error, STATUS_BAD_INPUT,
                         "%s is from a run with other games or options; repeat that command, or "
                         "remove it to start afresh",
                         run->checkpoint_path);
    }
    return result;
}

/* Plays whatever games the round's file lacks, and reads it. */
static status add_selfplay(regression *run, int round, error_message *error) {
    char path[PATH_MAX];
    snprintf(path, sizeof path, "%s.selfplay-%d.pgn", run->options->output_path, round);
    selfplay_options selfplay = run->options->selfplay;
    selfplay.seed = run->options->fit.seed * 1000 + round;
    real_pairs_to_weights(run->saved.fit.weights, &run->rounded);
    int64_t games = 0;
    status result = selfplay_generate(path, &run->rounded, &selfplay, &games, error);
    return result == STATUS_OK ? read_file(run, path, error) : result;
}

static status fit_round(regression *run, error_message *error) {
    const regression_options *options = run->options;
    fit_state *fit = &run->saved.fit;
    if (run->set->fitted.position_count == 0) {
        return run->saved.round < options->rounds
                   ? STATUS_OK
                   : error_set(error, STATUS_BAD_INPUT,
                               "no quiet position with a result is left to fit; give more games");
    }
    regression_progress progress = {
        .round = run->saved.round,
        .epoch = fit->epochs_done,
        .resumed = fit->epochs_done > 0,
        .set = run->set,
        .held_out = fit_measure(fit->weights, &run->set->held_out, &options->fit),
    };
    options->on_round(options->context, &progress);
    while (fit->epochs_done < options->fit.epochs) {
        if (!fit_epoch(fit, run->prior, &run->set->fitted, &options->fit, &progress.fitted)) {
            return error_set(error, STATUS_FAILED, "out of memory");
        }
        status result = checkpoint_save(run->checkpoint_path, &run->saved, error);
        if (result != STATUS_OK) {
            return result;
        }
        progress.epoch = fit->epochs_done;
        progress.held_out = fit_measure(fit->weights, &run->set->held_out, &options->fit);
        options->on_epoch(options->context, &progress);
    }
    real_pairs_to_weights(fit->weights, &run->rounded);
    return weights_save(options->output_path, &run->rounded, error);
}

static status run_rounds(regression *run, error_message *error) {
    const regression_options *options = run->options;
    status result = STATUS_OK;
    for (int index = 0; index < options->path_count && result == STATUS_OK; index++) {
        result = read_file(run, options->paths[index], error);
    }
    if (result == STATUS_OK && run->set->fitted.position_count == 0 && options->rounds == 0) {
        return fit_round(run, error); /* refuses, before there is a checkpoint to leave behind */
    }
    if (result == STATUS_OK) {
        result = resume_or_begin(run, error);
    }
    for (int round = 0; round <= options->rounds && result == STATUS_OK; round++) {
        if (round > 0) {
            result = add_selfplay(run, round, error);
        }
        if (round > run->saved.round) {
            run->saved.round = round;
            fit_restart(&run->saved.fit);
        }
        if (result == STATUS_OK && round == run->saved.round) {
            result = fit_round(run, error);
        }
    }
    return result;
}

static regression_report make_report(regression *run) {
    const training_set *set = run->set;
    const fit_options *fit = &run->options->fit;
    real_pair *written = run->saved.fit.weights;
    real_pairs_from_weights(&run->rounded, written);
    return (regression_report){
        .games = (int64_t)set->fitted.game_count + set->held_out.game_count,
        .positions = set->fitted.position_count,
        .held_out_positions = set->held_out.position_count,
        .duplicates = set->duplicates,
        .unfinished = set->unfinished,
        .unreadable = set->unreadable,
        .resumed = run->resumed,
        .weights_exercised = training_set_weights_exercised(set, REGRESSION_EXERCISED_GAMES),
        .fitted = fit_measure(written, &set->fitted, fit),
        .start_held_out = fit_measure(run->prior, &set->held_out, fit),
        .held_out = fit_measure(written, &set->held_out, fit),
    };
}

status regression_run(const regression_options *options, regression_report *report,
                      error_message *error) {
    output_claim claim = {0};
    status result = claim_output(options, &claim, error);
    if (result != STATUS_OK) {
        return result;
    }
    regression *run = calloc(1, sizeof *run);
    training_set *set = training_set_create(options->held_out_share, (int)options->thinning);
    if (run && set) {
        run->options = options;
        run->set = set;
        snprintf(run->checkpoint_path, sizeof run->checkpoint_path, "%s.checkpoint",
                 options->output_path);
        safe_file_tidy(run->checkpoint_path);
        real_pairs_from_weights(options->start, run->prior);
        result = run_rounds(run, error);
        if (result == STATUS_OK) {
            *report = make_report(run);
            unlink(run->checkpoint_path);
        }
    } else {
        result = error_set(error, STATUS_FAILED, "out of memory");
    }
    training_set_destroy(set);
    free(run);
    output_claim_release(&claim);
    return result;
}
