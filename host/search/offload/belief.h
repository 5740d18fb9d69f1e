/* What a move is worth, judged from searches that each gave only a bound. The value is taken to be
 * normally distributed, and to drift as the depth grows. */
#pragma once
#include <stdbool.h>

/* Standard deviations in centipawns, near those that best foretell a core's next, deeper bound. */
enum {
    BELIEF_FIRST_CP = 25, /* before any bound */
    BELIEF_NOISE_CP = 6,  /* of a search's score about the value */
    BELIEF_DRIFT_CP = 5,  /* of the value, for each ply */
    /* Of a bound's distance beyond the mean: a search that finds a tactic makes the past count
       less. */
    BELIEF_SURPRISE_PERCENT = 100,
};

typedef struct {
    double mean, variance;
    int depth; /* of the deepest bound; 0 if there has been none */
} belief;

belief belief_about(int score);

void belief_take_bound(belief *self, int score, bool is_lower, int depth);

/* The score that lies this many standard deviations above the mean, for a search a ply deeper. */
int belief_score(const belief *self, double deviations);
