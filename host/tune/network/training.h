/* Trains a network on labelled positions, from random weights to its file. */
#pragma once
#include "base/error.h"
#include "eval/network/network.h"

enum { TRAINING_POINTS_MAX = 100 };

/* Errors are the root mean square of the miss in the share of the points, in percent. */
typedef struct {
    int64_t positions_done, positions_wanted;
    int point_count;
    double epochs[TRAINING_POINTS_MAX];
    double training_errors[TRAINING_POINTS_MAX], held_out_errors[TRAINING_POINTS_MAX];
} training_history;

typedef struct {
    const char *const *inputs; /* as for label_set_open */
    int input_count;
    const char *output;
    network_shape shape;
    int epochs, batch, threads;
    double rate; /* at the start; it falls along a cosine */
    uint64_t seed;
    int checkpoint_seconds;
    void (*on_progress)(void *context, const training_history *history);
    void *context;
} training_options;

typedef struct {
    training_history history;
    int64_t labels;
    int64_t resumed_positions; /* that a checkpoint had done */
    char teacher[NETWORK_TEACHER_BYTES];
} training_result;

/* Blocks. Keeps OUTPUT.checkpoint meanwhile, and goes on from it. With the same labels and options,
 * on one kind of processor, the network is the same, however often the run was interrupted. */
status training_run(const training_options *options, training_result *result, error_message *error);
