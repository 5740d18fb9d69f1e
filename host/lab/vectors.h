/* Words for a test bench of the core in another design, as files that $readmemh reads. */
#pragma once
#include "base/error.h"
#include "core/job.h"

/* Writes weights.hex, jobs.hex with a job for each slot, and results.hex with the model's answers
 * in the slots' order, into a folder that it makes if need be. */
status vectors_write(const char *folder, const core_weights *weights, int depth,
                     error_message *error);
