/* Plain minimax over the tree that docs/core.md defines: no window, no move order, whole keys. */
#pragma once
#include "accel/accel.h"

/* The true value of the job's position, whatever its beta, first move and budget. Quiescence
 * without cut-offs can be vast, so this gives up, and returns false, after `max_nodes`. */
bool minimax_score(const accel_job *job, const core_weights *weights, int64_t max_nodes,
                   int *score);
