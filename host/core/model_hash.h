/* Private to the model: the hash table of rtl/core/core_hash.sv. */
#pragma once
#include <stddef.h>

#include "core/model_node.h"

typedef struct {
    uint32_t check;
    int16_t score;
    int8_t depth; /* 0 for a free entry */
    uint8_t serial;
    bool is_lower_bound;
    core_model_hint hint;
} core_model_entry;

/* `deep` keeps the deeper entry, and `fresh` takes what that refuses. */
typedef struct {
    core_model_entry fresh, deep;
} core_model_pair;

typedef struct {
    core_model_pair pairs[1 << CORE_HASH_INDEX_BITS];
} core_model_hash;

/* A job that does not share keeps to the fresh entries of its slot's corner. */
enum { CORE_MODEL_NO_CORNER = -1 };

static inline uint32_t core_model_check(uint64_t key) {
    return (uint32_t)(key >> (64 - CORE_HASH_CHECK_BITS));
}

static inline core_model_pair *core_model_pair_for(core_model_hash *hash, int corner,
                                                   uint64_t key) {
    return corner == CORE_MODEL_NO_CORNER ? &hash->pairs[key % COUNT_OF(hash->pairs)]
                                          : &hash->pairs[(corner << CORE_HASH_CORNER_BITS) +
                                                         key % (1 << CORE_HASH_CORNER_BITS)];
}

/* NULL on a miss. */
static inline const core_model_entry *core_model_find(core_model_hash *hash, int corner,
                                                      uint64_t key) {
    const core_model_pair *pair = core_model_pair_for(hash, corner, key);
    uint32_t check = core_model_check(key);
    if (corner == CORE_MODEL_NO_CORNER && pair->deep.check == check && pair->deep.depth)
        return &pair->deep;
    return pair->fresh.check == check && pair->fresh.depth ? &pair->fresh : NULL;
}

static inline void core_model_store(core_model_hash *hash, int corner, const core_entry *entry,
                                    core_model_hint hint) {
    core_model_pair *pair = core_model_pair_for(hash, corner, entry->key);
    bool refuses = corner != CORE_MODEL_NO_CORNER ||
                   (pair->deep.serial == entry->generation && pair->deep.depth > entry->depth);
    *(refuses ? &pair->fresh : &pair->deep) = (core_model_entry){
        core_model_check(entry->key), entry->score, (int8_t)entry->depth, entry->generation,
        entry->is_lower_bound,        hint};
}
