#include "search/parallel/hash_sharing.h"

#include "base/clock.h"
#include "search/tree/tree.h"

bool hash_sharing_sends_to(const hash_sharing *self, int other) {
    const int *leaders = self->link->host_leaders;
    return leaders && leaders[other] == other && leaders[self->link->rank] != other;
}

hash_sharing hash_sharing_begin(search_tree *tree, const transport *link, int64_t now_ns) {
    hash_sharing self = {.tree = tree, .link = link, .sent_ns = now_ns};
    for (int other = 0; link && tree->use.hash_sharing && other < link->size; other++)
        if (hash_sharing_sends_to(&self, other))
            tree->outbox_depth = tree->numbers.sharing_min_depth;
    return self;
}

bool hash_sharing_take_due(hash_sharing *self, int64_t now_ns, hash_batch *batch) {
    hash_batch *outbox = &self->tree->outbox;
    int64_t period_ns = (int64_t)self->tree->numbers.sharing_period_us * NS_PER_US;
    if (outbox->count == 0 ||
        (outbox->count < HASH_BATCH_MAX * 3 / 4 && now_ns - self->sent_ns < period_ns))
        return false;
    *batch = *outbox;
    outbox->count = 0;
    self->sent_ns = now_ns;
    return true;
}

void hash_sharing_receive(hash_sharing *self, const hash_batch *batch) {
    search_tree *tree = self->tree;
    for (int i = 0; i < batch->count; i++)
        prefetch(hash_table_bucket(&tree->table, batch->entries[i].key));
    for (const sent_entry *sent = batch->entries; sent < batch->entries + batch->count; sent++) {
        hash_entry own, theirs = hash_entry_from_sent(sent);
        hash_table_probe(&tree->table, sent->key, 0, &own);
        if (own.depth <= theirs.depth)
            tree_store(tree, sent->key, 0, &theirs, FOUND_ELSEWHERE);
    }
    self->entries_received += (uint64_t)batch->count;
}
