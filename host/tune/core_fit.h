/* Fits the core's tables and network to the host's evaluation. */
#pragma once
#include "tune/core_samples.h"

typedef struct {
    int64_t epochs, seed;
    bool no_network, no_attack_terms; /* leave these at zero */
    void (*on_epoch)(void *context, int epoch, double error_cp);
    void *context;
} core_fit_options;

/* Starts from plain piece values, and shuffles the samples. False if memory runs out. Blocks. */
bool core_fit(core_samples *samples, const core_fit_options *options, core_weights *weights);

/* The root of the mean squared difference from the host, in centipawns. A lopsided position counts
 * for less, as it does in the fit. Not a number if there are no samples. */
double core_fit_error(const core_samples *samples, const core_weights *weights);
