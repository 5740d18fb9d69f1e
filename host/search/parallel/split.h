/* Young Brothers Wait. Once a node's eldest move has failed to refute it, the node is a split
 * point, and the scheduler may lend its other moves as tasks: to this rank's own workers or to
 * another rank's, in the same way. */
#pragma once
#include "search/parallel/pool.h"

extern const helper_calls split_helper_calls;

/* The rest is for the scheduler. */

/* Takes moves from the split point that suits rank `taker` best. False if none has any to spare. */
bool split_lend(worker_pool *pool, int taker, task *work);

/* Starts a free worker on a task from rank `lender`. When it finishes it has left its `answer`. */
void split_assign(pooled_worker *self, int lender, const task *work);

/* Takes in a task's answer. One to a recalled loan is ignored. */
void split_settle(worker_pool *pool, const task_answer *answer);

/* Stops the worker that has this task, if one still does. */
void split_cancel_task(worker_pool *pool, int lender, uint32_t loan_id);

/* Finds one loan whose taker has news to hear, and returns that rank or NO_RANK; and tells it. */
int split_take_update(worker_pool *pool, task_update *update);
void split_update_task(worker_pool *pool, int lender, const task_update *update);

/* Removes one recalled loan from the books, so that its taker can be told. False if none is. */
bool split_take_recalled(worker_pool *pool, loan *recalled);

/* Makes a worker drop all that it does below its split point `level`, or with UNWIND_ALL,
 * everything. Recalls the loans from there on. */
void split_unwind(pooled_worker *self, int level);
