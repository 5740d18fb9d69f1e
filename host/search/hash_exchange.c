#include "search/hash_exchange.h"

#include <limits.h>

bool hash_exchange_sends_to(const searcher *rank, int other) {
    const transport *link = rank->shared.peers;
    return link->host_leaders && link->host_leaders[other] == other &&
           link->host_leaders[link->rank] != other;
}

void hash_exchange_begin(searcher *rank) {
    const search_techniques *use = &rank->shared.settings.use;
    bool has_listener = false;
    for (int other = 0; rank->shared.peers && other < rank->shared.peers->size; other++)
        has_listener |= hash_exchange_sends_to(rank, other);
    rank->exchange.least_depth = has_listener && use->hash_exchange ? EXCHANGE_MIN_DEPTH : INT_MAX;
    rank->exchange.batch.count = 0;
    rank->exchange.sent_ns = rank->now_ns;
}

bool hash_exchange_take_due(searcher *rank, hash_batch *batch) {
    exchange_state *state = &rank->exchange;
    if (state->batch.count == 0 || (state->batch.count < HASH_BATCH_MAX * 3 / 4 &&
                                    rank->now_ns - state->sent_ns < EXCHANGE_PERIOD_US * NS_PER_US))
        return false;
    *batch = state->batch;
    state->batch.count = 0;
    state->sent_ns = rank->now_ns;
    return true;
}

void hash_exchange_receive(searcher *rank, const hash_batch *batch) {
    hash_table *table = &rank->shared.table;
    for (int i = 0; i < batch->count; i++)
        prefetch(hash_table_bucket(table, batch->entries[i].key));
    for (const sent_entry *sent = batch->entries; sent < batch->entries + batch->count; sent++) {
        hash_entry own;
        hash_table_probe(table, sent->key, 0, &own);
        if (own.depth <= sent->depth)
            hash_table_store(table, sent->key, 0,
                             &(hash_entry){sent->move, sent->score, sent->eval, sent->depth,
                                           sent->flags & BOUND_EXACT, sent->flags >> 2});
    }
    rank->entries_received += (uint64_t)batch->count;
}
