/* Seeded jobs and weights that exercise every rule of a core. */
#pragma once
#include "chess/game.h"
#include "core/job.h"

/* Positions come from a random game, which moves on between jobs. */
typedef struct {
    rng random;
    game_state game;
    chess_move last_moves[COLORS];
    core_weights weights; /* the bounds are chosen to be close calls under these */
} random_jobs;

void random_jobs_start(random_jobs *source, uint64_t seed);

/* Every job has a node budget, of a few thousand at most. */
void random_jobs_next(random_jobs *source, core_job *job);

/* The same for a given position, which starts the game anew. */
void random_jobs_at(random_jobs *source, const position *pos, core_job *job);
