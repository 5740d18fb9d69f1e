/* What passes between the worker that lends some of a node's moves and the one that takes them.
 * Plain values, so they can go to another rank. */
#pragma once
#include "search/tree/worker.h"

enum { TASK_MOVES_MAX = 32 };

/* Some moves of a split point, with all that another worker needs in order to search them. */
typedef struct {
    uint32_t loan_id;
    position pos;
    node_kind kind;
    int ply, depth, root_depth, no_pass_before_ply, probed_men;
    int alpha, beta, best_score;
    bool awaits_eldest; /* of a PV node, so that alpha is not yet known */
    int brother_count;
    brother brothers[TASK_MOVES_MAX];
    stack_entry stack[STACK_BEFORE + 1];
    uint64_t keys[REPETITION_PLIES + 1];
} task;

typedef struct {
    uint32_t loan_id;
    int score;
    chess_move move; /* MOVE_NONE unless it raised alpha */
    variation pv;    /* from that move on; only for a PV node */
} task_answer;

/* What a lender has learned of a node since it lent a task from there. */
typedef struct {
    uint32_t loan_id;
    int alpha, best_score;
} task_update;

/* All of a task but its moves; and the reverse, which sets a worker's path. */
void task_describe(worker *owner, const node *here, task *work);
void task_enter(worker *taker, const task *work);
