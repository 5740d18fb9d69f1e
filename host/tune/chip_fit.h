/* Fits the core's tables and network to the host's evaluation. */
#pragma once
#include "tune/chip_samples.h"

typedef struct {
    int64_t epochs, seed;
    bool no_network, no_attack_terms; /* leave these at zero */
    void (*on_epoch)(void *context, int epoch, double error_cp);
    void *context;
} chip_fit_options;

/* Starts from plain piece values, and shuffles the samples. False if memory runs out. Blocks. */
bool chip_fit(chip_samples *samples, const chip_fit_options *options, chip_weights *weights);

/* The root of the mean squared difference from the host, in centipawns. A lopsided position counts
 * for less, as it does in the fit. Not a number if there are no samples. */
double chip_fit_error(const chip_samples *samples, const chip_weights *weights);
