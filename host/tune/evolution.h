/* Highlander: there can be only one. In each generation the parent has dozens of mutated children,
 * they are tried against it, and only the best of all survives. It optimises any numbers that can
 * be compared by noisy trials, and knows nothing of what they mean. */
#pragma once
#include <stdint.h>

#include "base/error.h"

enum { EVOLUTION_CHILDREN_MAX = 256 };

/* Tries each of `count` children `trials` times against the parent, and adds to its score from 0 to
 * 1 for each: a half for a tie. Trials are numbered from `first_trial`, and one number should set
 * every child the same task. */
typedef status evolution_judge(void *context, const double *parent, const double *const *children,
                               int count, uint64_t first_trial, int trials, double *scores,
                               error_message *error);

typedef struct {
    int size;
    const double *least_scale; /* for each number: one nearer zero mutates as if it were this */
    int children;
    int trials;                     /* that each child gets in the first heat */
    double first_range, last_range; /* of a mutation, as a share of the number */
    int generations;                /* over which the one narrows to the other */
    int kick_every; /* generations, of which the last has the first range again, doubled */
    uint64_t seed;
    evolution_judge *judge;
    void *context;
} evolution;

double evolution_range(const evolution *plan, int generation);

/* Replaces `parent` by the winner of this generation, counted from 0. *score is the winner's mean
 * against the parent in the final, or a half if the parent survives. It depends on nothing but its
 * arguments and the judge. */
status evolution_step(const evolution *plan, int generation, double *parent, double *score,
                      error_message *error);
