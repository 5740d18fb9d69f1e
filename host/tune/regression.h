/* A whole run of regression: reads the games, fits, then plays itself and fits again, round by
 * round. Beside the output it keeps OUT.checkpoint until it is done, and OUT.selfplay-N.pgn. */
#pragma once
#include "tune/fit.h"
#include "tune/selfplay.h"

typedef struct {
    int round, epoch; /* round 0 has only the given files; epoch 0 is before its first step */
    bool resumed;
    const training_set *set;
    fit_loss fitted, held_out;
} regression_progress;

typedef struct {
    const char *const *paths;
    int path_count;
    const char *output_path;
    const eval_weights *start;
    fit_options fit;
    double held_out_share;
    int64_t thinning;
    int64_t rounds; /* of self-play */
    selfplay_options selfplay;
    void (*on_note)(void *context, const error_message *note);
    void (*on_round)(void *context, const regression_progress *progress);
    void (*on_epoch)(void *context, const regression_progress *progress);
    void *context;
} regression_options;

typedef struct {
    int64_t games, positions, held_out_positions;
    int64_t duplicates, unfinished, unreadable;
    bool resumed;
    int weights_exercised;
    fit_loss fitted;         /* of the weights as written, after rounding */
    fit_loss start_held_out; /* not numbers if nothing is held out */
    fit_loss held_out;
} regression_report;

enum { REGRESSION_EXERCISED_GAMES = 20 };

/* Resumes from a checkpoint of the same run, and refuses one of another. Blocks. */
status regression_run(const regression_options *options, regression_report *report,
                      error_message *error);
