/* The messages between ranks during a search. An idle rank asks another for work, and gets a task
 * or a refusal. Only the scheduler calls these. */
#pragma once
#include "base/random.h"
#include "search/parallel/hash_sharing.h"
#include "search/parallel/scouting.h"

typedef struct {
    int from;
    int64_t since_ns;
} work_request;

/* Where this rank stands with the others. */
typedef struct {
    worker_pool *pool;
    scouting_state *scouting;
    transport *link;       /* NULL for one rank */
    unsigned serial;       /* of the search */
    search_result *result; /* on rank 0: takes the others' counters and news */
    hash_sharing sharing;

    int asked;               /* for work, or NO_RANK */
    pooled_worker *reserved; /* for the task that it may send */
    bool withdrawn;          /* we have told it that we need none after all */
    bool was_refused;        /* last time */
    int request_count;
    work_request requests[RANKS_MAX];
    int64_t next_counters_ns;
    int farewells;
    uint64_t messages_received;
    rng random;
} peer_state;

void peers_begin(peer_state *peers, scouting_state *scouting, transport *link, unsigned serial,
                 search_result *result);

/* Handles all messages that have come, and answers those who asked for work. `has_work` says
 * whether this rank may soon have some to share. Returns whether a task or an answer came. */
bool peers_serve(peer_state *peers, bool has_work);

/* Asks for work if `wanted` and not yet asked; otherwise takes the question back. */
void peers_want_work(peer_state *peers, bool wanted);

/* These two act at once if the other rank is this one. */
void peers_answer(peer_state *peers, int lender, const task_answer *answer);
void peers_cancel(peer_state *peers, const loan *recalled);

/* Rank 0 ends the search; each other rank then says farewell, with its final counters. */
void peers_end_search(peer_state *peers);
void peers_say_farewell(peer_state *peers, const error_message *news);
