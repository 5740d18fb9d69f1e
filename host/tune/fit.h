/* Fits weights to a training set by Adam, an epoch at a time. The method is in docs/tuning.md. */
#pragma once
#include "tune/training_set.h"

typedef struct {
    int64_t epochs;
    int64_t seed;
    double rate;            /* the first step's size, in centipawns */
    double regularisation;  /* 0 is none */
    double result_decay;    /* per ply; 1 fits the games' results alone */
    double selfplay_weight; /* of a searched position, against any other */
    double scale_cp;        /* the lead that makes the odds e to 1 */
} fit_options;

/* All that changes while fitting. With the same data and options, it decides all that follows. */
typedef struct {
    int epochs_done;
    real_pair weights[WEIGHT_PAIRS];
    real_pair mean[WEIGHT_PAIRS], variance[WEIGHT_PAIRS]; /* of the gradient */
    int64_t steps;
} fit_state;

/* Mean squared errors of the expected share of the point. */
typedef struct {
    double host, core; /* against the games' results */
    double target;     /* the host's, against the blended targets that it is fitted to */
} fit_loss;

/* Keeps the weights, and begins a new schedule. */
void fit_restart(fit_state *state);

/* One pass over the games, pulling the weights towards `prior`. Returns false when memory runs
 * out. `loss` is averaged as the pass goes. */
bool fit_epoch(fit_state *state, const real_pair *prior, const game_list *games,
               const fit_options *options, fit_loss *loss);

/* Not a number if there are no games. */
fit_loss fit_measure(const real_pair *weights, const game_list *games, const fit_options *options);
