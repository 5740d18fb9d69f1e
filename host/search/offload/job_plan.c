#include "search/offload/job_plan.h"

#include <string.h>

#include "search/tree/tree.h"

/* A job reports entries a few captures deep. */
enum { TABLE_MEN_SLACK = 2 };

void job_plan_take_root(job_plan *plan, const root_outlook *outlook) {
    residuals_move_root(&plan->residuals, &outlook->pos);
    plan->past_count = outlook->past_count;
    memcpy(plan->keys, outlook->past, sizeof outlook->past);
    plan->keys[outlook->past_count] = outlook->pos.key;
}

bool job_plan_allows(const job_plan *plan, const position *pos) {
    const search_tree *tree = plan->tree;
    return tree_cores_may_have(tree, pos) &&
           (!tree->table_men ||
            bb_count(position_occupied(pos)) > tree->table_men + TABLE_MEN_SLACK);
}

void job_plan_describe(const job_plan *plan, const position *pos, int depth, accel_job *job) {
    job_begin(job, &plan->tree->use, pos, depth);
    job->bias = residuals_expect(&plan->residuals, pos);
    job->shares = true;
    job->generation = plan->generation;
}
