/* All that the search knows of the evaluation. */
#pragma once
#include <stddef.h>

#include "base/error.h"
#include "chess/position.h"
#include "eval/core_eval.h"

/* Every weight of the host's evaluation and the core's: eval_weights_size() bytes with no
 * pointers, so a copy can go to another rank. */
typedef struct eval_weights eval_weights;

/* Reads a weights file, or the compiled-in weights if `path` is NULL. Free the result with free. */
status eval_weights_load(const char *path, eval_weights **weights, error_message *error);
size_t eval_weights_size(void);
const core_weights *eval_weights_core(const eval_weights *weights);

/* Weights and the caches that go with them. One per rank; not thread-safe. */
typedef struct evaluator evaluator;

/* Copies the weights. Returns NULL when memory runs out. */
evaluator *eval_create(const eval_weights *weights);
void eval_destroy(evaluator *eval); /* takes NULL */

/* Centipawns for the side to move, within SCORE_EVAL_MAX. It depends only on the pieces, side and
 * castling rights: not on the move counters, nor on what was evaluated before. */
int eval_position(evaluator *eval, const position *pos);
