#include "search/parallel/task.h"

#include <string.h>

void task_describe(worker *owner, const node *here, task *work) {
    work->pos = *here->pos;
    work->kind = here->kind;
    work->ply = here->ply;
    work->depth = here->depth;
    work->root_depth = owner->root_depth;
    work->probed_men = owner->probed_men;
    work->no_pass_before_ply = here->no_pass_before_ply;
    work->alpha = here->alpha;
    work->beta = here->beta;
    work->best_score = here->best_score;
    work->awaits_eldest = here->is_early && here->kind == NODE_PV;
    memcpy(work->stack, worker_stack(owner, here->ply - STACK_BEFORE), sizeof work->stack);
    memcpy(work->keys, worker_key(owner, here->ply - REPETITION_PLIES), sizeof work->keys);
}

void task_enter(worker *taker, const task *work) {
    taker->root_depth = work->root_depth;
    taker->probed_men = work->probed_men;
    taker->no_pass_before_ply = work->no_pass_before_ply;
    memcpy(worker_stack(taker, work->ply - STACK_BEFORE), work->stack, sizeof work->stack);
    memcpy(worker_key(taker, work->ply - REPETITION_PLIES), work->keys, sizeof work->keys);
    memset(worker_stack(taker, work->ply + 1), 0, 2 * sizeof(stack_entry));
}
