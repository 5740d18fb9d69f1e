/* Hosts have no hash table in common, so each rank sends its deep entries to the other hosts, in
 * batches. Only the scheduler calls these. */
#pragma once
#include "search/transport.h"
#include "search/tree/worker.h"

typedef struct {
    search_tree *tree;
    const transport *link; /* NULL for one rank */
    int64_t sent_ns;
    uint64_t entries_received;
} hash_sharing;

/* Opens the tree's outbox, if another host will listen. */
hash_sharing hash_sharing_begin(search_tree *tree, const transport *link, int64_t now_ns);

/* Whether the outbox should go now; if so, it is moved to `batch`. */
bool hash_sharing_take_due(hash_sharing *self, int64_t now_ns, hash_batch *batch);

/* Whether `other` is the rank that gets this one's entries for its host. */
bool hash_sharing_sends_to(const hash_sharing *self, int other);

/* Keeps those that are no shallower than our own, and does not pass them on. */
void hash_sharing_receive(hash_sharing *self, const hash_batch *batch);
