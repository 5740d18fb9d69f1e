#include "search/offload/job_plan.h"

#include <string.h>

#include "search/tree/tree.h"

/* A job reports entries a few captures deep. */
enum { TABLE_MEN_SLACK = 2 };

void job_plan_take_root(job_plan *plan, const principal_line *line) {
    residuals_move_root(&plan->residuals, &line->root);
    plan->past_count = line->past_count;
    memcpy(plan->keys, line->past, sizeof line->past);
    plan->keys[line->past_count] = line->root.key;
}

bool job_plan_allows(const job_plan *plan, const position *pos) {
    const search_tree *tree = plan->tree;
    return tree_cores_may_have(tree, pos) &&
           (!tree->table_men ||
            bb_count(position_occupied(pos)) > tree->table_men + TABLE_MEN_SLACK);
}

static void describe(const job_plan *plan, const position *pos, int depth, accel_job *job) {
    job_begin(job, &plan->tree->use, pos, depth);
    job->bias = residuals_expect(&plan->residuals, pos);
    job->shares = true;
    /* Cores with no link are simulated on this processor, and have no board's memory. */
    job->uses_annex = accel_job_interval_ns(plan->ledger->cores) > 0;
    job->generation = plan->generation;
}

void job_plan_describe(const job_plan *plan, const position *pos, int ply, int depth,
                       accel_job *job) {
    describe(plan, pos, depth, job);
    job->takes_help = true;
    job->history_length = plan->past_count + ply;
    memcpy(job->history, plan->keys, (size_t)job->history_length * sizeof job->history[0]);
}

void job_plan_describe_at(const job_plan *plan, worker *self, const node *here, int depth,
                          accel_job *job) {
    describe(plan, here->pos, depth, job);
    job_take_history(job, self, here->ply);
}
