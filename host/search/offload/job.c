#include "search/offload/job.h"

#include <string.h>

#include "search/tree/tree.h"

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

/* Field by field, because most of a job is a history that needs no clearing. */
void job_begin(accel_job *job, const search_techniques *use, const position *pos, int depth) {
    job->mode = ACCEL_JOB_SEARCH;
    job->features = use->core_selectivity ? job_features(use) : 0;
    job->pos = *pos;
    job->depth = depth;
    job->first_move = job->excluded = MOVE_NONE;
    job->skipped = job->node_budget = 0;
    job->shares = job->takes_help = job->uses_annex = false;
    job->ply_limit = job->history_length = job->generation = job->report_depth = 0;
}

void job_take_history(accel_job *job, worker *self, int ply) {
    job->history_length = worker_stack(self, ply)->reversible_plies;
    memcpy(job->history, worker_key(self, ply) - job->history_length,
           (size_t)job->history_length * sizeof job->history[0]);
}

void job_describe(job_ledger *ledger, worker *self, const node *here, accel_job *job) {
    assert(tree_cores_may_have(self->tree, here->pos));
    bool selective = techniques(self)->core_selectivity;
    /* In check the node has no evaluation, but the two evaluations still differ. */
    int full_eval = here->raw_eval != SCORE_NONE
                        ? here->static_eval
                        : tree_correct_eval(self, here->pos, here->ply,
                                            tree_evaluate(self, here->pos, here->ply));
    job_begin(job, techniques(self), here->pos, here->depth);
    job->node_budget = selective ? (uint32_t)numbers(self)->job_node_budget : 0;
    job->bias = full_eval - core_eval(accel_weights(ledger->cores), here->pos);
    job->first_move = here->stored.move;
    job_take_history(job, self, here->ply);
}

bool job_submit(job_ledger *ledger, const accel_job *job) {
    if (!accel_submit(ledger->cores, job))
        return false;
    ledger->in_flight++;
    ledger->chores += CHORE_JOB;
    ledger->counters->most_jobs_in_flight =
        max_int(ledger->counters->most_jobs_in_flight, ledger->in_flight);
    return true;
}

void job_cancel(job_ledger *ledger, int tag) {
    accel_cancel(ledger->cores, (uint16_t)tag);
    ledger->chores += CHORE_FRAME;
}

int job_poll(job_ledger *ledger, accel_result *results, int most) {
    search_counters *counters = ledger->counters;
    int count = accel_poll(ledger->cores, results, most);
    for (const accel_result *result = results; result < results + count; result++) {
        counters->core_jobs += result->nodes > 0;
        counters->core_nodes += result->nodes;
        counters->core_cycles += result->cycles;
        if (result->nodes > 0 && (unsigned)result->slot < CORES_COUNTED * ACCEL_SLOTS)
            counters->nodes_by_core[result->slot / ACCEL_SLOTS] += result->nodes;
    }
    ledger->in_flight -= count;
    assert(ledger->in_flight >= 0);
    return count;
}

bool job_was_answered(const accel_job *job, const accel_result *result) {
    return result->outcome == ACCEL_DONE &&
           (!result->move || movegen_is_legal(&job->pos, result->move));
}
