/* A node as a job, and the seam that waits: the node's worker sleeps until the result is in. */
#include <string.h>

#include "search/tree.h"

_Static_assert((int)REPETITION_PLIES <= (int)ACCEL_HISTORY_MAX,
               "a job holds every key that matters");

static unsigned job_features(const search_techniques *use) {
    unsigned off = !use->core_killers * ACCEL_KILLERS | !use->core_history * ACCEL_HISTORY |
                   !use->core_exchanges * ACCEL_EXCHANGES | !use->core_hash * ACCEL_HASH |
                   !use->core_null_move * ACCEL_NULL_MOVE | !use->core_futility * ACCEL_FUTILITY |
                   !use->core_reverse_futility * ACCEL_REVERSE_FUTILITY |
                   !use->core_reductions * ACCEL_LATE_MOVE_REDUCTIONS |
                   !use->core_pruning * ACCEL_LATE_MOVE_PRUNING;
    return ACCEL_FEATURES_PLAY & ~off;
}

void tree_describe_job(worker *self, const node *here, accel_job *job) {
    const search_resources *shared = &self->rank->shared;
    bool selective = shared->settings.use.core_selectivity;
    /* In check the node has no evaluation, but the two evaluations still differ. */
    int full_eval =
        here->raw_eval != SCORE_NONE
            ? here->static_eval
            : tree_correct_eval(self, here->pos, here->ply, eval_position(shared->eval, here->pos));
    self->rank->jobs_made++;
    job->tag = (uint16_t)self->index;
    job->mode = ACCEL_JOB_SEARCH;
    job->features = selective ? job_features(&shared->settings.use) : 0;
    job->node_budget = selective ? JOB_NODE_BUDGET : 0;
    job->pos = *here->pos;
    job->depth = here->depth;
    job->bias = full_eval - core_eval(shared->core_weights, here->pos);
    job->first_move = here->stored.move;
    job->history_length = worker_frame(self, here->ply)->reversible_plies;
    memcpy(job->history, worker_key(self, here->ply) - job->history_length,
           (size_t)job->history_length * sizeof job->history[0]);
}

/* SCORE_NONE if the core gave up. */
static int run_job(worker *self, const node *here, int beta) {
    if (self->unwinding)
        return SCORE_DRAW;
    self->job.beta = score_from_ply(beta, here->ply);
    worker_suspend(self, WORKER_HAS_JOB);
    if (self->unwinding)
        return SCORE_DRAW;
    const accel_result *result = &self->job_result;
    if (result->outcome != ACCEL_DONE ||
        (result->move && !movegen_is_legal(here->pos, result->move)))
        return SCORE_NONE;
    return score_from_ply(result->score, -here->ply);
}

/* A core answers only "at least beta?", so a wider window takes a binary search of jobs. */
int tree_ship(worker *self, node *here, bool is_exact) {
    tree_describe_job(self, here, &self->job);
    if (is_exact)
        self->job.features &= ACCEL_FEATURES_EXACT;
    int lower = here->ply - SCORE_MATE;
    int upper = SCORE_MATE - here->ply;
    int score = SCORE_NONE;
    chess_move best_move = MOVE_NONE;
    do {
        int low = max_int(lower, here->alpha);
        int beta = low + (min_int(upper, here->beta) - low + 1) / 2;
        score = run_job(self, here, beta);
        if (score == SCORE_NONE || self->unwinding)
            return score;
        if (score >= beta) {
            lower = score;
            best_move = self->job_result.move;
        } else {
            upper = score;
        }
    } while (lower < upper && lower < here->beta && upper > here->alpha);
    here->best_move = best_move;
    return score;
}
