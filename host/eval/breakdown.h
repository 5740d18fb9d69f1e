/* The evaluation term by term, for people. */
#pragma once
#include "eval/weights.h"

/* Centipawns for the side to move. The terms add up to eval_position's value exactly; each is
 * within a centipawn of its unrounded share. */
typedef struct {
    int phase;
    int term_cp[TERM_COUNT];
} eval_breakdown;

eval_breakdown eval_break_down(const eval_weights *weights, const position *pos);

const char *eval_term_name(eval_term term);
