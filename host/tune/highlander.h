/* Highlander for chess: a trial is a pair of very fast games, and the ranks share them out. */
#pragma once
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
    const char *start_path;   /* NULL for the compiled-in weights */
    const char *output_path;  /* the weights, replaced after each generation */
    const char *journal_path; /* every generation goes here, and a run goes on from the last */
    int64_t nodes;            /* for a move */
    /* On rank 0, with the start and after each generation. A failure ends the run. */
    status (*report)(void *context, const highlander_progress *progress, error_message *error);
    void *context;
} highlander_options;

/* The usual plan: mutations narrow from `range` to a tenth of it. */
evolution highlander_plan(int generations, int children, double range, uint64_t seed);

/* Under mpirun every rank makes this call. Rank 0 has the files and any failure, and the others
 * get STATUS_END. `survivor` is the chosen numbers as they were stored. */
status highlander_run(const highlander_options *options, double survivor[GENES_MAX],
                      error_message *error);
