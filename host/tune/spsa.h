/* Simultaneous perturbation stochastic approximation, on the search's numbers. Each trial moves all
 * of them at once, each up or down by chance, and plays that engine against its opposite in a pair
 * of games. The numbers then drift toward the winner's. */
#pragma once
#include "engine/options.h"
#include "match/openings.h"
#include "match/player.h"

/* Trials that share one set of values, and one line of the journal. */
enum { SPSA_BATCH_PAIRS = 16, SPSA_BATCHES_MAX = 1 << 16 };

typedef struct {
    int count;
    int numbers[SEARCH_NUMBER_COUNT]; /* as in search_number_table */
    int batches;
    /* By the last trial, a number is moved by its step, and a won game shifts it by this share. */
    double last_rate;
    uint64_t seed;
} spsa_plan;

/* What trial `pair`, from 0, adds to each value for the first engine, and takes for the second. */
void spsa_perturb(const spsa_plan *plan, int64_t pair, double *offsets);

/* What each value gains if the first engine wins `lead` more games than it loses. */
void spsa_add_drift(const spsa_plan *plan, int64_t pair, int lead, double *drifts);

typedef struct {
    spsa_plan plan;
    engine_options engine; /* for both, with the values to start from */
    player_limits limits;
    opening_options openings;
    const char *journal_path; /* a run goes on from its last batch */
    /* On rank 0, with the start and after each batch, replayed ones too. */
    void (*report)(void *context, int batches, const double *values, bool is_replayed);
    void *context;
} spsa_options;

/* If mpirun started this process, its ranks share the games; the values are the same for any number
 * of them. On all but rank 0 the result is STATUS_END. */
status spsa_run(const spsa_options *options, error_message *error);
