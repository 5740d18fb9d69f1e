/* Games of the engine against itself, at a fixed number of nodes a move, for regression. */
#pragma once
#include "eval/eval.h"

typedef struct {
    int64_t games;
    int64_t nodes;
    int64_t threads; /* up to THREADS_MAX */
    int64_t seed;
    /* Called after each game, from one thread at a time. */
    void (*on_progress)(void *context, int64_t done, int64_t wanted);
    void *context;
} selfplay_options;

/* Adds games to the PGN file until it holds options->games, so that an interrupted run goes on
 * where it stopped. A game depends only on the weights, nodes, seed and its number. Refuses a file
 * that holds other games, or that another run is writing. Blocks. */
status selfplay_generate(const char *path, const eval_weights *weights,
                         const selfplay_options *options, int64_t *games_in_file,
                         error_message *error);
