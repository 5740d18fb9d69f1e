#include "search/tree/core_bounds.h"

#include <assert.h>

enum {
    /* A bound that is this much tighter is worth a ply. */
    PLY_CP = 5,
    /* The host judges better, so its entry outweighs a bound even when this much too shallow. */
    DISPUTE_PLIES = 3,
};

/* The top of a key chooses the bucket, and the bottom tells its entries apart. */
static uint64_t key_of(uint64_t key, score_bound bound) {
    return key ^ bound;
}

static int worth(const hash_entry *entry) {
    return entry->depth * PLY_CP + (entry->bound == BOUND_LOWER ? entry->score : -entry->score);
}

void core_bounds_store(hash_table *table, uint64_t key, const hash_entry *entry) {
    assert(entry->bound == BOUND_LOWER || entry->bound == BOUND_UPPER);
    assert(!score_is_decisive(entry->score));
    hash_entry old;
    hash_table_probe(table, key_of(key, entry->bound), 0, &old);
    if (old.bound != entry->bound || worth(entry) >= worth(&old))
        hash_table_store(table, key_of(key, entry->bound), 0, entry);
}

int core_bounds_probe(const hash_table *table, uint64_t key, const hash_entry *stored, int depth,
                      int beta) {
    hash_entry lower, upper;
    hash_table_probe(table, key_of(key, BOUND_LOWER), 0, &lower);
    hash_table_probe(table, key_of(key, BOUND_UPPER), 0, &upper);
    if (lower.depth < depth && upper.depth < depth)
        return SCORE_NONE;
    int high_depth = hash_entry_decides(&lower, beta) ? lower.depth : -1;
    int low_depth = hash_entry_decides(&upper, beta) ? upper.depth : -1;
    const hash_entry *deeper = high_depth > low_depth ? &lower : &upper;
    bool is_disputed = stored->depth >= depth - DISPUTE_PLIES && hash_entry_decides(stored, beta) &&
                       (stored->score >= beta) != (deeper->score >= beta);
    return high_depth != low_depth && deeper->depth >= depth && !is_disputed ? deeper->score
                                                                             : SCORE_NONE;
}
