/* The best lower and upper bound that cores have found for a position. Its entry in the hash table
 * has room for one bound, which the host's next search of it overwrites. So these are entries of
 * their own, in the same bucket. */
#pragma once
#include "search/tree/hash_table.h"

/* Keeps the entry's bound, unless the one of that kind is worth more. Its score is not decisive. */
void core_bounds_store(hash_table *table, uint64_t key, const hash_entry *entry);

/* A score that settles a null-window search of `depth` plies below `beta`, or SCORE_NONE. `stored`
 * is the position's own entry, which may dispute a bound. */
int core_bounds_probe(const hash_table *table, uint64_t key, const hash_entry *stored, int depth,
                      int beta);
