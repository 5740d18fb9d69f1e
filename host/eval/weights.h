/* The host's and the core's weights as one row of pairs in named groups, and their file. */
#pragma once
#include <stddef.h>
#include <stdio.h>

#include "base/error.h"
#include "eval/core_eval.h"
#include "eval/trace.h"

/* Every weight of the hand-written evaluation and the core's. It has no pointers, so a copy can go
 * to another rank. */
typedef struct eval_weights {
    host_weights host;
    core_weights core;
} eval_weights;

/* Reads a weights file, or the compiled-in weights if `path` is NULL. Free the result with free. */
status eval_weights_load(const char *path, eval_weights **weights, error_message *error);
size_t eval_weights_size(void);
const core_weights *eval_weights_core(const eval_weights *weights);

/* The host's pairs come first. */
enum { WEIGHT_PAIRS = HOST_PAIRS + CORE_WEIGHT_COUNT, HOST_WEIGHT_MAX = 10000 };

/* The core's network and scales follow those, two to a pair. Regression does not fit them. */
enum {
    OUTPUTS_FIRST_PAIR = WEIGHT_PAIRS + CORE_INPUTS * CORE_NEURONS / 2,
    SCALES_FIRST_PAIR = OUTPUTS_FIRST_PAIR + CORE_BUCKETS * COLORS * CORE_NEURON_GROUPS / 2,
    FILE_PAIRS = SCALES_FIRST_PAIR + CORE_TABLE_ENTRIES / 2,
    UNFITTED_GROUPS = 3,
};

/* What is known of a group before any game is seen; the tuner turns it into regularisation. */
typedef enum {
    PRIOR_FREE,     /* may be large */
    PRIOR_TABLE,    /* moderate */
    PRIOR_CURVE,    /* changes smoothly along each row */
    PRIOR_DETAIL,   /* small corrections to another group */
    PRIOR_RESIDUAL, /* smaller still */
    PRIOR_ENDGAME,  /* only the endgame value is fitted */
    PRIOR_FIXED,    /* a rule of chess, which results of games cannot teach */
} weight_prior;

typedef struct {
    const char *owner; /* "host" or "chip" */
    const char *name;
    const char *help; /* or NULL */
    int first, count;
    int columns;
    int limit;      /* on the size of a value */
    eval_term term; /* TERM_COUNT for the core's */
    weight_prior prior;
} weight_group;

/* The groups cover the WEIGHT_PAIRS, in order. The UNFITTED_GROUPS come after them. */
int weights_group_count(void);
weight_group weights_group(int index);

/* For one of the host's pairs. */
eval_term weights_term(int pair);

score_pair weights_get(const eval_weights *weights, int pair);
void weights_set(eval_weights *weights, int pair, score_pair value);

/* Piece values and the rules for basic endings: where fitting starts. */
void weights_set_plain(eval_weights *weights);

/* The caller checks the stream for errors. */
void weights_write(FILE *stream, const eval_weights *weights);

/* Fails if `path` holds something other than weights, which saving would destroy. */
status weights_check_output(const char *path, error_message *error);

/* Replaces the file whole or not at all. */
status weights_save(const char *path, const eval_weights *weights, error_message *error);
