/* Says in a sentence why one line is worse than another: by mate, by material, or else by the
 * evaluation's terms where the two lines end. */
#pragma once
#include "analysis/review_line.h"
#include "chess/position.h"
#include "eval/eval.h"

enum { REASON_BYTES = 192 };

/* Both lines start at `pos`, and neither is empty. */
void reason_give(const position *pos, const review_line *best, const review_line *played,
                 const eval_weights *terms, char text[REASON_BYTES]);
