/* The hand-written evaluation, as the search uses it. */
#pragma once
#include "chess/position.h"
#include "eval/weights.h"

/* Weights and the caches that go with them. One per rank; not thread-safe. */
typedef struct evaluator evaluator;

/* Copies the weights. Returns NULL when memory runs out. */
evaluator *eval_create(const eval_weights *weights);
void eval_destroy(evaluator *eval); /* takes NULL */

/* Centipawns for the side to move, within SCORE_EVAL_MAX. It depends only on the pieces, side and
 * castling rights: not on the move counters, nor on what was evaluated before. */
int eval_position(evaluator *eval, const position *pos);
