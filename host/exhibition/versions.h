/* What tells one build and one set of weights from another. */
#pragma once
#include <jansson.h>

#include "eval/eval.h"

/* An object with `program`, and the first digits of the SHA-256 of this `executable` and of the
 * `weights` as they lie in memory. The caller owns it. */
json_t *versions_describe(const eval_weights *weights);
