/* Seeded jobs and weights that exercise every rule of a core. */
#pragma once
#include "chess/game.h"
#include "core/job.h"
#include "core/margins.h"

/* Positions come from a random game, which moves on between jobs. */
typedef struct {
    rng random;
    game_state game;
    chess_move last_moves[COLORS];
    core_weights weights; /* the bounds are chosen to be close calls under these */
    core_margins margins;
    core_job last_shared; /* its depth is 0 until there is one */
} random_jobs;

void random_jobs_start(random_jobs *source, uint64_t seed);

/* Every job has a node budget, of a few thousand at most. */
void random_jobs_next(random_jobs *source, core_job *job);

/* The same for a given position, which starts the game anew. */
void random_jobs_at(random_jobs *source, const position *pos, core_job *job);

/* In place of core_margins_usual, at times. */
void random_jobs_choose_margins(random_jobs *source);

/* Lets a job leave out moves, report entries, and perhaps share and take help. One that shares is
 * often the last such job again, with another bound or depth, so that the two meet in the hash
 * table. */
void random_jobs_widen(random_jobs *source, int sharing_percent, core_job *job);

/* Advice that this job may well meet. */
core_entry random_jobs_entry(rng *random, const core_job *job);
core_residual random_jobs_residual(rng *random, const core_job *job);
