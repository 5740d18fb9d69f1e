/* Highlander for chess: a trial is a pair of very fast games, and the ranks share them out. */
#pragma once
#include "cluster/cluster.h"
#include "tune/evolution.h"
#include "tune/genome.h"

typedef struct {
    int generation; /* finished so far */
    double score;   /* of its winner */
    const double *values;
    bool is_replayed; /* from the journal */
} highlander_progress;

typedef struct {
    evolution plan; /* but for its size, scales and judge */
    const genome *chosen;
    const eval_weights *start;
    int64_t nodes;            /* for a move */
    const char *journal_path; /* every generation goes here, and a run goes on from the last */
    cluster *ranks;           /* NULL for one. Every rank makes the call; rank 0 has the files. */
    /* On rank 0, with the start and after each generation. A failure ends the run. */
    status (*report)(void *context, const highlander_progress *progress, error_message *error);
    void *context;
} highlander_options;

status highlander_run(const highlander_options *options, error_message *error);
