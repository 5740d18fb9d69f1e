/* CORES_AHEAD: the host never waits for a board. It searches a node itself, and then asks a core to
 * search it deeper. The answer goes into the hash table, where it spares the host that subtree in
 * the next iterations, or shows it a move that it had missed. A job's tag is its place. */
#pragma once
#include "search/offload/job.h"

enum { LOOKAHEAD_JOBS_MAX = 128 };

typedef struct {
    search_tree *tree;
    job_ledger *ledger;
    uint64_t keys[LOOKAHEAD_JOBS_MAX]; /* 0 for a free place */
    hash_entry entries[LOOKAHEAD_JOBS_MAX];
    accel_job jobs[LOOKAHEAD_JOBS_MAX];
    bool is_paused;  /* the answers would come too late for this search */
    int least_nodes; /* that the host must have spent on a node to offer it */
    int unsent_count;
    uint8_t unsent[LOOKAHEAD_JOBS_MAX];
} lookahead_state;

/* Before a search in this mode: chooses the sizes of job that suit the link. */
void lookahead_begin(lookahead_state *ahead, search_tree *tree, job_ledger *ledger);

/* The rest is for the scheduler. */
void lookahead_submit(lookahead_state *ahead);
void lookahead_take_result(lookahead_state *ahead, const accel_result *result);
void lookahead_cancel_all(lookahead_state *ahead);
