/* Playing levels. A weak player does not throw dice: he misjudges positions, knows less, and sees
 * less far. So a level has distorted weights, lacks some terms, and searches a fixed number of
 * nodes, which also makes it the same on every machine. */
#pragma once
#include "eval/eval.h"
#include "search/search.h"

enum { LEVEL_ELO_MIN = 1000, LEVEL_ELO_MAX = 2800 };

/* Each seed is another player of that strength. */
void level_distort(int elo, uint64_t seed, eval_weights *weights);

void level_limit(int elo, search_limits *limits);
