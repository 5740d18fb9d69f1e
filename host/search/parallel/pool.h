/* A rank's workers. Each is a coroutine, which runs only in the turns that the scheduler gives it.
 */
#pragma once
#include "search/parallel/coroutine.h"
#include "search/parallel/task.h"
#include "search/transport.h"

enum { WORKERS_MAX = 96, LOANS_MAX = 512, UNWIND_ALL = -1, NO_RANK = -1 };

typedef enum {
    WORKER_FREE,
    WORKER_RESERVED,
    WORKER_READY,
    WORKER_AWAITS_HELPERS,
    WORKER_AWAITS_JOB, /* only whoever has its job wakes it, even to unwind */
    WORKER_FINISHED,
} worker_state;

typedef enum { ROLE_ROOT, ROLE_TASK, ROLE_SCOUT } worker_role;

typedef struct worker_pool worker_pool;
typedef struct pooled_worker pooled_worker;
typedef void worker_life(pooled_worker *self, void *context);

struct pooled_worker {
    worker search; /* first, for pooled() */
    worker_pool *pool;
    int index;
    coroutine *routine;
    worker_state state;
    worker_role role;
    worker_life *life;
    void *context;
    uint64_t nodes; /* in this life */

    int unwind_level; /* unwinding ends at splits[unwind_level], which goes on */
    int split_count;
    node *splits[PLY_MAX];

    /* ROLE_TASK */
    int lender;
    bool is_rehearsing; /* the task came before its alpha did */
    task work;
    task_answer answer;
};

/* A task that is out. It is recalled by clearing `owner`; the scheduler then tells the taker. */
typedef struct {
    uint32_t id;
    pooled_worker *owner;
    int level; /* in the owner's splits */
    int taker;
    int alpha; /* as the taker last heard it, like the next */
    bool awaits_eldest;
} loan;

struct worker_pool {
    search_tree *tree;
    int rank, ranks;
    int64_t now_ns; /* as the scheduler last read it */
    bool is_over;   /* the search is, and the workers are winding down */
    bool is_asked;  /* for work, by a rank that is still waiting */

    int worker_count;
    pooled_worker *workers[WORKERS_MAX];
    int loan_count;
    uint32_t last_loan_id;
    loan loans[LOANS_MAX];
};

static inline pooled_worker *pooled(worker *self) {
    return (pooled_worker *)self;
}

/* Before each search. `link` is NULL for a rank on its own. */
void pool_begin(worker_pool *pool, const transport *link, int64_t now_ns);
void pool_release(worker_pool *pool); /* all its workers */

/* Makes one if need be. NULL if there can be no more. */
pooled_worker *pool_find_free(worker_pool *pool);

/* From its next turn on, the worker runs `life`; then it is WORKER_FINISHED. */
void pool_start(pooled_worker *self, worker_role role, worker_life *life, void *context);

/* Gives control to the scheduler until the worker is ready again and its turn comes. */
void pool_suspend(pooled_worker *self, worker_state state);
void pool_end_turn(worker *self);

/* By the scheduler: lets a ready worker search about this many nodes. */
void pool_give_turn(pooled_worker *self, uint64_t nodes);

/* Whether a worker is ready that is no scout. */
bool pool_has_work(const worker_pool *pool);
