#include "search/offload/waiting.h"

/* SCORE_NONE if the core gave up. */
static int run_job(worker *self, awaited_job *own, int ply, int beta) {
    if (self->unwinding)
        return SCORE_DRAW;
    own->job.beta = score_from_ply(beta, ply);
    own->stage = JOB_UNSENT;
    pool_suspend(pooled(self), WORKER_AWAITS_JOB);
    if (self->unwinding)
        return SCORE_DRAW;
    return job_was_answered(&own->job, &own->result) ? score_from_ply(own->result.score, -ply)
                                                     : SCORE_NONE;
}

/* A core answers only "at least beta?", so a wider window takes a binary search of jobs. */
static int search_by_cores(worker *self, node *here, bool is_exact) {
    waiting_state *state = self->tree->cores.context;
    awaited_job *own = &state->by_worker[pooled(self)->index];
    job_describe(state->ledger, self, here, &own->job);
    own->job.tag = (uint16_t)pooled(self)->index;
    if (is_exact)
        own->job.features &= ACCEL_FEATURES_EXACT;
    int lower = here->ply - SCORE_MATE;
    int upper = SCORE_MATE - here->ply;
    int score = SCORE_NONE;
    chess_move best_move = MOVE_NONE;
    do {
        int low = max_int(lower, here->alpha);
        int beta = low + (min_int(upper, here->beta) - low + 1) / 2;
        score = run_job(self, own, here->ply, beta);
        if (score == SCORE_NONE || self->unwinding)
            return score;
        if (score >= beta) {
            lower = score;
            best_move = own->result.move;
        } else {
            upper = score;
        }
    } while (lower < upper && lower < here->beta && upper > here->alpha);
    here->best_move = best_move;
    return score;
}

void waiting_begin(waiting_state *state, worker_pool *pool, job_ledger *ledger) {
    state->pool = pool;
    state->ledger = ledger;
    pool->tree->offloading = CORES_AWAITED;
    pool->tree->job_depth = pool->tree->numbers.waiting_job_depth;
    pool->tree->cores = (core_calls){.context = state, .search = search_by_cores};
}

static void wake(waiting_state *state, int index) {
    assert(state->pool->workers[index]->state == WORKER_AWAITS_JOB);
    state->by_worker[index].stage = JOB_NONE;
    state->pool->workers[index]->state = WORKER_READY;
}

void waiting_submit(waiting_state *state) {
    for (int i = 0; i < state->pool->worker_count; i++) {
        awaited_job *own = &state->by_worker[i];
        bool is_wanted = !state->pool->workers[i]->search.unwinding;
        if (own->stage == JOB_UNSENT && !is_wanted) {
            wake(state, i);
        } else if (own->stage == JOB_UNSENT && job_submit(state->ledger, &own->job)) {
            own->stage = JOB_SENT;
        } else if (own->stage == JOB_SENT && !is_wanted) {
            accel_cancel(state->ledger->cores, own->job.tag);
            own->stage = JOB_CANCELLED;
        }
    }
}

void waiting_take_result(waiting_state *state, const accel_result *result) {
    state->by_worker[result->tag].result = *result;
    wake(state, result->tag);
}
