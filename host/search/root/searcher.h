/* One rank's search: its workers, what they have learned, and the scheduler that runs them. Rank 0
 * leads a search and every other rank helps with it. Not thread-safe. */
#pragma once
#include "accel/accel.h"
#include "base/clock.h"
#include "eval/eval.h"
#include "eval/network/network.h"
#include "search/settings.h"
#include "search/transport.h"
#include "search/tree/hash_table.h"

/* What a search borrows. The caller owns it all, and may change it between searches. */
typedef struct {
    const time_source *clock;
    evaluator *eval;
    const network *net; /* NULL: `eval` serves alone */
    hash_table table;
    accel *cores; /* NULL: the host searches to the leaves */
    /* How many ranks have cores, and how many of those come before this one. Not read for one rank.
     */
    int ranks_with_cores, such_ranks_before;
    transport *peers; /* NULL for one rank */
    search_settings settings;
    int table_men; /* of the largest endgame table that syzygy_open found */
} search_resources;

typedef struct searcher searcher;

/* Returns NULL when memory runs out. */
searcher *searcher_create(void);
void searcher_destroy(searcher *self); /* takes NULL */

/* Forgets what earlier searches taught, apart from the hash table, which is the caller's. The
 * cores must forget too. */
void searcher_forget(searcher *self);

/* Every rank makes one of these two calls for each search, with the same `serial`, which differs
 * from the last search's. Both block until the search is over. `listener` may be NULL. */
void searcher_lead(searcher *self, const search_resources *resources, unsigned serial,
                   const game_state *game, const search_limits *limits,
                   const search_listener *listener, search_result *result);
void searcher_help(searcher *self, const search_resources *resources, unsigned serial);
