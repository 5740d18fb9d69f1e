/* The transposition table, laid over memory that the caller owns and that other processes may
 * share. There are no locks: an entry's check covers its data, so a torn write reads as a miss. */
#pragma once
#include <stdatomic.h>
#include <stddef.h>

#include "search/search.h"

enum { HASH_WAYS = 5, HASH_BUCKET_BYTES = 64, HASH_GENERATIONS = 32 };

typedef struct {
    _Atomic uint64_t data[HASH_WAYS];
    _Atomic uint32_t check[HASH_WAYS];
} hash_bucket;

typedef struct {
    hash_bucket *buckets;
    uint64_t bucket_count;
    unsigned generation;
} hash_table;

typedef struct {
    chess_move move; /* may be illegal here, if two positions collide */
    int score;       /* SCORE_NONE with BOUND_NONE */
    int eval;        /* before corrections; or SCORE_NONE */
    int depth;
    score_bound bound;
    bool was_pv;
} hash_entry;

/* `memory` may have any alignment, and must be cleared before use. */
hash_table hash_table_over(void *memory, size_t bytes);
void hash_table_clear(hash_table *table);

/* How much of the table this generation has filled. */
int hash_table_permille(const hash_table *table);

static inline hash_bucket *hash_table_bucket(const hash_table *table, uint64_t key) {
    return &table->buckets[(uint64_t)((unsigned __int128)key * table->bucket_count >> 64)];
}

/* Decisive scores count from the root in both directions, so both calls take the ply. On a miss the
 * entry is empty: no move, score, evaluation or bound. */
void hash_table_probe(const hash_table *table, uint64_t key, int ply, hash_entry *entry);
void hash_table_store(hash_table *table, uint64_t key, int ply, const hash_entry *entry);

/* Whether the entry proves the score to be on its side of `threshold`: at least it, or below. */
static inline bool hash_entry_decides(const hash_entry *entry, int threshold) {
    return entry->bound & (entry->score >= threshold ? BOUND_LOWER : BOUND_UPPER);
}

/* A decisive score as seen from a position `plies` further from the root. Negative goes back. */
static inline int score_from_ply(int score, int plies) {
    if (score == SCORE_NONE || !score_is_decisive(score))
        return score;
    return score > 0 ? score + plies : score - plies;
}

/* Entries on their way to another table. */
enum { HASH_BATCH_MAX = 128 };

typedef struct {
    uint64_t key;
    chess_move move;
    int16_t score, eval; /* the score as if the position were the root */
    uint8_t depth, flags;
} sent_entry;

typedef struct {
    int count;
    sent_entry entries[HASH_BATCH_MAX];
} hash_batch;

sent_entry hash_entry_to_sent(uint64_t key, int ply, const hash_entry *entry);
hash_entry hash_entry_from_sent(const sent_entry *sent);
