/* A sweep is a job on the younger brothers of one node, anywhere in the host's tree. The host
 * orders it as it leaves a node that none of them refuted, and finds the answer when it comes back
 * there. A job's tag is SWEEP_FIRST_TAG plus its place. Starts zeroed. */
#pragma once
#include "search/offload/job_plan.h"

enum { SWEEP_FIRST_TAG = 1 << 11, SWEEP_JOBS_MAX = 256, SWEEP_RECORDS = 1 << 13 };

/* What sweeps have shown of one node. Depths are the cores'. */
typedef struct {
    uint64_t key;
    bitboard targets;                /* to which no move scores more than `bound` */
    bitboard rival_targets;          /* which later sweeps leave out */
    chess_move rivals[SWEEP_RIVALS]; /* the latest first */
    chess_move favourite;            /* which a follow-up found to reach `favourite_bound` */
    int16_t bound, rival_bound, favourite_bound;
    uint8_t depth;        /* of `bound`; 0 if there is none */
    uint8_t futile_depth; /* up to which no sweep is expected to end within its budget */
} sweep_record;

typedef enum { SWEEP_FREE, SWEEP_ORDERED, SWEEP_OUT, SWEEP_CANCELLED } sweep_state;

typedef struct {
    job_plan *plan;
    int place_count;  /* in use, for this rank's slots */
    int report_plies; /* how far below its top a job's entries come back */
    sweep_state states[SWEEP_JOBS_MAX];
    uint64_t keys[SWEEP_JOBS_MAX]; /* apart from the jobs, to be scanned quickly */
    bool is_follow_up[SWEEP_JOBS_MAX];
    accel_job jobs[SWEEP_JOBS_MAX];
    /* The top of each record's key. Most nodes have no record, and these stay in the cache. */
    uint8_t marks[SWEEP_RECORDS];
    sweep_record records[SWEEP_RECORDS];
} sweep_set;

/* Before a search, with no job out. Records last until they are forgotten. */
void sweeps_begin(sweep_set *set, job_plan *plan);
void sweeps_forget(sweep_set *set);

/* For a worker, before and after a node's move loop. */
sweep_verdict sweeps_look_up(sweep_set *set, const node *here);
void sweeps_order(sweep_set *set, worker *self, const node *here);

/* The rest is for the scheduler. This submits up to `most` of those that were ordered. */
void sweeps_fill(sweep_set *set, int most);
void sweeps_take_result(sweep_set *set, const accel_result *result);
void sweeps_cancel(sweep_set *set);
