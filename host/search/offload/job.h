/* A node as a job for a core, and the count of a rank's jobs. */
#pragma once
#include "accel/accel.h"
#include "search/tree/worker.h"

/* What a counted clock charges the host for its dealings with the cores. tests/benchmarks/chores.c
 * checks their sum. */
enum {
    CHORES_PER_NODE = 8,
    CHORE_JOB = 20,    /* from choosing it to reading its result */
    CHORE_FRAME = 2,   /* a short one, sent */
    CHORE_ENTRY = 3,   /* received and stored */
    CHORE_VERDICT = 2, /* a move made and its entry stored; or a belief updated */
    /* A move that a verdict spares. Its nodes would have been cheap ones, so the rest cost more. */
    CHORE_SETTLED = 3,
    CHORE_LOOK_UP = 4, /* what the cores have shown of a node, and whether to sweep it */
    CHORE_LIST = 4,    /* a node of the line traced, or its moves dealt */
    CHORE_SAMPLE = 20, /* the core's evaluation, from cold caches, and a lesson for the residuals */
};

typedef struct {
    accel *cores;
    search_counters *counters;
    uint64_t chores;
    int in_flight;
} job_ledger;

/* A search with the features that the switches allow, and with no first move, past or limits. */
void job_begin(accel_job *job, const search_techniques *use, const position *pos, int depth);

/* The positions that could repeat, for the worker's node at `ply`. */
void job_take_history(accel_job *job, worker *self, int ply);

/* All but the tag and beta. */
void job_describe(job_ledger *ledger, worker *self, const node *here, accel_job *job);

/* As accel_submit, accel_cancel and accel_poll, and counted. */
bool job_submit(job_ledger *ledger, const accel_job *job);
void job_cancel(job_ledger *ledger, int tag);
int job_poll(job_ledger *ledger, accel_result *results, int most);

/* Whether the core finished the job, and gave no illegal move. */
bool job_was_answered(const accel_job *job, const accel_result *result);
