#include "search/tree/hash_table.h"

#include <limits.h>
#include <string.h>

#include "base/util.h"

_Static_assert(sizeof(hash_bucket) == HASH_BUCKET_BYTES, "a bucket is one cache line");

enum {
    SCORE_SHIFT = 16,
    EVAL_SHIFT = 32,
    DEPTH_SHIFT = 48,
    BOUND_SHIFT = 56,
    PV_SHIFT = 58,
    GENERATION_SHIFT = 59,
    /* A stored depth is never 0, which marks a free place. */
    DEPTH_OFFSET = 2,
    PLIES_LOST_PER_GENERATION = 4,
    OVERWRITE_DEPTH_SLACK = 3,
};

#define LOAD(place) atomic_load_explicit(&(place), memory_order_relaxed)
#define STORE(place, value) atomic_store_explicit(&(place), value, memory_order_relaxed)

hash_table hash_table_over(void *memory, size_t bytes) {
    size_t padding = -(uintptr_t)memory % HASH_BUCKET_BYTES;
    return (hash_table){.buckets = (hash_bucket *)((char *)memory + padding),
                        .bucket_count = (bytes - padding) / HASH_BUCKET_BYTES};
}

void hash_table_clear(hash_table *table) {
    memset(table->buckets, 0, table->bucket_count * HASH_BUCKET_BYTES);
}

static inline uint32_t check_of(uint64_t key, uint64_t data) {
    return (uint32_t)(key ^ data ^ data >> 32);
}

static inline int stored_depth(uint64_t data) {
    return (uint8_t)(data >> DEPTH_SHIFT);
}

static inline int age_of(const hash_table *table, uint64_t data) {
    return (int)((table->generation - (data >> GENERATION_SHIFT)) % HASH_GENERATIONS);
}

int hash_table_permille(const hash_table *table) {
    int fresh = 0;
    for (uint64_t i = 0; i < 1000 / HASH_WAYS && i < table->bucket_count; i++) {
        for (int way = 0; way < HASH_WAYS; way++) {
            uint64_t data = LOAD(table->buckets[i].data[way]);
            fresh += data && age_of(table, data) == 0;
        }
    }
    return fresh;
}

void hash_table_probe(const hash_table *table, uint64_t key, int ply, hash_entry *entry) {
    hash_bucket *bucket = hash_table_bucket(table, key);
    uint64_t data = 0;
#pragma GCC unroll 5
    for (int way = 0; way < HASH_WAYS; way++) {
        uint64_t candidate = LOAD(bucket->data[way]);
        data = LOAD(bucket->check[way]) == check_of(key, candidate) ? candidate : data;
    }
    if (!data) {
        *entry = (hash_entry){.score = SCORE_NONE, .eval = SCORE_NONE, .depth = -1};
        return;
    }
    *entry = (hash_entry){
        .move = (chess_move)data,
        .score = score_from_ply((int16_t)(data >> SCORE_SHIFT), -ply),
        .eval = (int16_t)(data >> EVAL_SHIFT),
        .depth = stored_depth(data) - DEPTH_OFFSET,
        .bound = data >> BOUND_SHIFT & BOUND_EXACT,
        .was_pv = data >> PV_SHIFT & 1,
    };
}

static inline uint64_t pack(const hash_table *table, int ply, const hash_entry *entry) {
    return entry->move | (uint64_t)(uint16_t)score_from_ply(entry->score, ply) << SCORE_SHIFT |
           (uint64_t)(uint16_t)entry->eval << EVAL_SHIFT |
           (uint64_t)(entry->depth + DEPTH_OFFSET) << DEPTH_SHIFT |
           (uint64_t)entry->bound << BOUND_SHIFT | (uint64_t)entry->was_pv << PV_SHIFT |
           (uint64_t)(table->generation % HASH_GENERATIONS) << GENERATION_SHIFT;
}

/* What to keep of a position's old data and its new. An evaluation alone leaves the old bound. */
static inline uint64_t merge(const hash_table *table, uint64_t old, uint64_t data,
                             const hash_entry *entry) {
    bool old_is_better =
        entry->bound == BOUND_NONE ||
        (entry->bound != BOUND_EXACT && age_of(table, old) == 0 &&
         stored_depth(old) > stored_depth(data) + OVERWRITE_DEPTH_SLACK + 2 * entry->was_pv);
    const uint64_t move_bits = UINT16_MAX, eval_bits = (uint64_t)UINT16_MAX << EVAL_SHIFT;
    return ((old_is_better ? old : data) & ~(move_bits | eval_bits)) |
           ((entry->move ? data : old) & move_bits) |
           ((entry->eval != SCORE_NONE ? data : old) & eval_bits);
}

void hash_table_store(hash_table *table, uint64_t key, int ply, const hash_entry *entry) {
    hash_bucket *bucket = hash_table_bucket(table, key);
    uint64_t data = pack(table, ply, entry);
    int least = INT_MAX; /* the worth of the cheapest entry, times 8, plus its way */
    for (int way = 0; way < HASH_WAYS; way++) {
        uint64_t old = LOAD(bucket->data[way]);
        if (old && LOAD(bucket->check[way]) == check_of(key, old)) {
            data = merge(table, old, data, entry);
            least = way;
            break;
        }
        int worth =
            stored_depth(old) + PLIES_LOST_PER_GENERATION * (HASH_GENERATIONS - age_of(table, old));
        least = min_int(least, (old ? worth : 0) * 8 + way);
    }
    STORE(bucket->data[least % 8], data);
    STORE(bucket->check[least % 8], check_of(key, data));
}

sent_entry hash_entry_to_sent(uint64_t key, int ply, const hash_entry *entry) {
    return (sent_entry){key,
                        entry->move,
                        (int16_t)score_from_ply(entry->score, ply),
                        (int16_t)entry->eval,
                        (uint8_t)entry->depth,
                        (uint8_t)(entry->bound | entry->was_pv << 2)};
}

hash_entry hash_entry_from_sent(const sent_entry *sent) {
    return (hash_entry){
        sent->move,      sent->score, sent->eval, sent->depth, sent->flags & BOUND_EXACT,
        sent->flags >> 2};
}
