/* CORES_AHEAD: the host never waits for a board. The cores search the younger brothers along the
 * principal variation and at other costly nodes, deeper than the host has got. What they find
 * settles those moves, or shows one that the host had missed and fills its hash table below that.
 * For a slow host they hold a ballot on the root's moves instead. */
#pragma once
#include "search/offload/ballot.h"
#include "search/offload/lanes.h"
#include "search/offload/sweeps.h"

enum { AHEAD_OUTBOX_MAX = 64 };

/* How many of something the host and the link can afford, kept to by a depth that is stepped. */
typedef struct {
    int count;
    int extra_depth;
} throttle;

/* Starts zeroed, and lasts from search to search. */
typedef struct {
    job_plan plan;
    lane_set lanes;
    sweep_set sweeps;
    ballot votes;
    bool may_vote, is_voting;
    int64_t node_ns; /* what the host has lately spent for each node; 0 if that is not known */
    bool has_line;
    int line_depth;
    int samples_ungiven;
    int outbox_count;
    core_entry outbox[AHEAD_OUTBOX_MAX];
    throttle jobs, reports, given;
    uint64_t window_start_nodes;
    int64_t window_start_ns;
    int64_t link_free_ns; /* about when the link will have carried what it has been given */
} ahead_state;

/* Before a search in this mode. Only the rank that searches the root has a use for a vote. */
void ahead_begin(ahead_state *ahead, search_tree *tree, job_ledger *ledger, core_share share,
                 bool has_root);

/* With the cores, as a game starts. */
void ahead_forget(ahead_state *ahead);

/* The rest is for the scheduler. */
void ahead_take_result(ahead_state *ahead, const accel_result *result);
void ahead_cancel_jobs(ahead_state *ahead);

/* Once it has polled: follows the tree's line, swaps entries and sends jobs. */
void ahead_feed(ahead_state *ahead, int64_t now_ns);
