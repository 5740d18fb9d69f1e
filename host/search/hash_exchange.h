/* Private to this folder: hosts cannot share a hash table, so each rank sends its deep entries to
 * the other hosts, in batches. */
#pragma once
#include "search/worker.h"

void hash_exchange_begin(searcher *rank);

/* By a worker, as it stores an entry. What does not fit the batch is not sent. */
static inline void hash_exchange_note(searcher *rank, uint64_t key, int ply,
                                      const hash_entry *entry) {
    hash_batch *batch = &rank->exchange.batch;
    if (entry->depth < rank->exchange.least_depth || batch->count == HASH_BATCH_MAX)
        return;
    batch->entries[batch->count++] = (sent_entry){key,
                                                  entry->move,
                                                  (int16_t)score_from_ply(entry->score, ply),
                                                  (int16_t)entry->eval,
                                                  (uint8_t)entry->depth,
                                                  (uint8_t)(entry->bound | entry->was_pv << 2)};
}

/* The rest is for the scheduler. Whether the batch should go now; if so, the next starts. */
bool hash_exchange_take_due(searcher *rank, hash_batch *batch);

/* Whether `other` is the rank that gets this one's entries for its host. */
bool hash_exchange_sends_to(const searcher *rank, int other);

void hash_exchange_receive(searcher *rank, const hash_batch *batch);
