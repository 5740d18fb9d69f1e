/* The annex of rtl/core/core_annex.sv: a large table of deep entries, in a board's SDRAM. */
#pragma once
#include "core/model_hash.h"

/* Starts zeroed. Each word's check is mixed with the salt, so a new salt empties it. */
typedef struct {
    uint16_t salt;
    uint32_t questions;
    uint64_t words[1 << CORE_ANNEX_INDEX_BITS];
} core_model_annex;

void core_model_annex_forget(core_model_annex *annex);
void core_model_annex_store(core_model_annex *annex, const core_entry *entry, core_model_hint hint);

/* Moves the key's entry, if there is one, into the hash table. The memory's queues are not
 * modelled, but a fixed share of answers is lost, for those that come late on a board. */
void core_model_annex_fetch(core_model_annex *annex, uint64_t key, core_model_hash *hash);
