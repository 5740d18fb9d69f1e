#include "search/parallel/split.h"

#include <limits.h>
#include <string.h>

#include "search/tree/tree.h"

enum {
    /* At an expected cut node the next few moves are still likely to refute it. */
    CUT_NODE_LIKELY_MOVES = 3,
    DOUBTFUL_DEPTH_PENALTY = 4,
    /* From this depth on, one move is worth a message, and the moves keep their order. */
    SINGLE_MOVE_DEPTH = 12,
    /* Many ranks cannot wait for one message a move: later ones cost a few nodes each. */
    EARLY_SINGLE_MOVES = 3,
};

static void open_split(worker *owner, node *here) {
    pooled_worker *self = pooled(owner);
    assert(self->split_count < PLY_MAX && here->loans == 0);
    here->no_pass_before_ply = owner->no_pass_before_ply;
    self->splits[self->split_count++] = here;
    if (owner->tree->splitting == SPLIT_EARLY && self->pool->is_asked)
        owner->tree->turn_end_nodes = 0;
}

static void finish_eldest(worker *owner, node *here) {
    here->is_early = false;
    if (here->kind == NODE_PV && here->loans > 0)
        owner->tree->turn_end_nodes = 0;
}

static void recall_loans(pooled_worker *self, int from_level) {
    worker_pool *pool = self->pool;
    for (loan *out = pool->loans; out < pool->loans + pool->loan_count; out++) {
        if (out->owner == self && out->level >= from_level) {
            self->splits[out->level]->loans--;
            out->owner = NULL;
            pool->tree->turn_end_nodes = 0; /* so that the taker hears at once */
        }
    }
}

static void close_split(worker *owner, node *here) {
    pooled_worker *self = pooled(owner);
    int level = self->split_count - 1;
    assert(self->splits[level] == here);
    while (here->loans > 0 && !node_is_refuted(here))
        pool_suspend(self, WORKER_AWAITS_HELPERS);
    if (here->loans > 0)
        recall_loans(self, level);
    assert(here->loans == 0);
    self->split_count--;
    if (owner->unwinding && self->unwind_level == level)
        owner->unwinding = false;
}

const helper_calls split_helper_calls = {pool_end_turn, open_split, finish_eldest, close_split};

void split_unwind(pooled_worker *self, int level) {
    if (self->search.unwinding && self->unwind_level <= level)
        return;
    recall_loans(self, level);
    if (self->state == WORKER_AWAITS_HELPERS)
        self->state = WORKER_READY;
    self->search.unwinding = true;
    self->unwind_level = level;
}

/* Draws all of a node's remaining moves, so that they can be counted and divided. */
static void list_brothers(worker *owner, node *here) {
    if (here->is_listed)
        return;
    int count = 0;
    while (tree_next_brother(owner, here, &here->brothers[count]))
        count++;
    here->next_brother = 0;
    here->brother_count = count;
    here->is_listed = true;
}

/* Another rank gets the largest subtrees, which need the fewest messages. Our own workers get the
 * smallest: those are next in a serial search, so the least work is wasted. */
static int appeal(const node *here, bool is_remote) {
    int searched =
        here->is_listed ? here->brothers[here->next_brother].number - 1 : here->move_count;
    bool doubtful = here->is_early || (here->kind == NODE_CUT && searched < CUT_NODE_LIKELY_MOVES);
    return (is_remote ? here->depth : -here->depth) - doubtful * DOUBTFUL_DEPTH_PENALTY;
}

static bool choose_split(worker_pool *pool, bool is_remote, loan *chosen) {
    int best = INT_MIN;
    for (int i = 0; i < pool->worker_count; i++) {
        pooled_worker *owner = pool->workers[i];
        for (int level = 0; !owner->search.unwinding && level < owner->split_count; level++) {
            const node *here = owner->splits[level];
            if ((here->is_listed && here->next_brother == here->brother_count) ||
                appeal(here, is_remote) <= best)
                continue;
            best = appeal(here, is_remote);
            chosen->owner = owner;
            chosen->level = level;
        }
    }
    return best != INT_MIN;
}

/* Takes every second move, so that both sides get early ones and late ones. */
static void take_brothers(node *here, int most, task *work) {
    brother *left = here->brothers + here->next_brother;
    int count = here->brother_count - here->next_brother;
    int kept = 0;
    work->brother_count = 0;
    for (int i = 0; i < count; i++) {
        if (i % 2 == 0 && work->brother_count < most)
            work->brothers[work->brother_count++] = left[i];
        else
            left[kept++] = left[i];
    }
    here->brother_count = here->next_brother + kept;
}

static bool lends_in_bulk(const worker_pool *pool, const node *here) {
    return (here->kind != NODE_PV && here->depth < SINGLE_MOVE_DEPTH) ||
           (pool->tree->splitting == SPLIT_EARLY &&
            here->brothers[here->next_brother].number > EARLY_SINGLE_MOVES);
}

bool split_lend(worker_pool *pool, int taker, task *work) {
    bool is_remote = taker != pool->rank;
    loan out = {.taker = taker};
    while (pool->loan_count < LOANS_MAX && choose_split(pool, is_remote, &out)) {
        node *here = out.owner->splits[out.level];
        list_brothers(&out.owner->search, here);
        if (here->next_brother == here->brother_count)
            continue;
        take_brothers(here, is_remote && lends_in_bulk(pool, here) ? TASK_MOVES_MAX : 1, work);
        task_describe(&out.owner->search, here, work);
        out.alpha = here->alpha;
        out.awaits_eldest = work->awaits_eldest;
        work->loan_id = out.id = ++pool->last_loan_id;
        pool->loans[pool->loan_count++] = out;
        pool->tree->counters.splits++;
        here->loans++;
        return true;
    }
    return false;
}

/* Until alpha is known, tries the moves against a guess at it. If that was low enough, the hash
 * table then answers the real search at once. Searching against the window's low end instead would
 * treat every fair move as a new best one, and can take many times the nodes. */
static void rehearse(pooled_worker *taker) {
    worker *self = &taker->search;
    const task *work = &taker->work;
    node here;
    node_begin(&here, &work->pos, work->ply, work->depth, NODE_ALL);
    here.alpha = here.best_score =
        work->alpha + (work->beta - work->alpha) * numbers(self)->early_guess_percent / 100;
    here.beta = here.alpha + 1;
    for (int i = 0; i < work->brother_count && work->awaits_eldest && !self->unwinding; i++)
        tree_rehearse(self, &here, work->brothers[i]);
    while (work->awaits_eldest && !self->unwinding)
        pool_suspend(taker, WORKER_AWAITS_HELPERS);
    taker->is_rehearsing = false;
}

static void run_task(pooled_worker *taker, void *unused) {
    (void)unused;
    worker *self = &taker->search;
    const task *work = &taker->work;
    task_enter(self, work);
    if (taker->is_rehearsing)
        rehearse(taker);
    node here;
    node_begin(&here, &work->pos, work->ply, work->depth, work->kind);
    here.alpha = work->alpha;
    here.beta = work->beta;
    here.best_score = work->best_score;
    here.is_listed = true;
    here.next_brother = 0;
    here.brother_count = work->brother_count;
    memcpy(here.brothers, work->brothers, sizeof work->brothers);
    self->pv[work->ply].length = 0;
    tree_search_moves(self, &here);

    taker->answer =
        (task_answer){work->loan_id, here.best_score, here.best_move, self->pv[work->ply]};
}

void split_assign(pooled_worker *self, int lender, const task *work) {
    self->lender = lender;
    self->work = *work;
    self->is_rehearsing = work->awaits_eldest;
    pool_start(self, ROLE_TASK, run_task, NULL);
}

void split_settle(worker_pool *pool, const task_answer *answer) {
    for (int i = 0; i < pool->loan_count; i++) {
        loan out = pool->loans[i];
        if (out.id != answer->loan_id)
            continue;
        pool->loans[i] = pool->loans[--pool->loan_count];
        if (!out.owner)
            return;
        node *here = out.owner->splits[out.level];
        here->loans--;
        tree_record(&out.owner->search, here, answer->move, answer->score, answer->pv.moves + 1,
                    max_int(answer->pv.length - 1, 0));
        if (node_is_refuted(here))
            split_unwind(out.owner, out.level);
        else if (out.owner->state == WORKER_AWAITS_HELPERS)
            out.owner->state = WORKER_READY;
        return;
    }
}

static pooled_worker *find_taker(worker_pool *pool, int lender, uint32_t loan_id) {
    for (int i = 0; i < pool->worker_count; i++) {
        pooled_worker *taker = pool->workers[i];
        if (taker->state != WORKER_FREE && taker->state != WORKER_RESERVED &&
            taker->role == ROLE_TASK && taker->lender == lender && taker->work.loan_id == loan_id)
            return taker;
    }
    return NULL;
}

void split_cancel_task(worker_pool *pool, int lender, uint32_t loan_id) {
    pooled_worker *taker = find_taker(pool, lender, loan_id);
    if (taker)
        split_unwind(taker, UNWIND_ALL);
}

void split_update_task(worker_pool *pool, int lender, const task_update *update) {
    pooled_worker *taker = find_taker(pool, lender, update->loan_id);
    if (!taker)
        return;
    bool has_begun = taker->split_count > 0 && !taker->is_rehearsing;
    int *alpha = has_begun ? &taker->splits[0]->alpha : &taker->work.alpha;
    *alpha = max_int(*alpha, update->alpha);
    if (taker->is_rehearsing) {
        taker->work.awaits_eldest = false;
        taker->work.best_score = update->best_score;
        if (taker->state == WORKER_AWAITS_HELPERS)
            taker->state = WORKER_READY;
    }
}

int split_take_update(worker_pool *pool, task_update *update) {
    for (loan *out = pool->loans; out < pool->loans + pool->loan_count; out++) {
        const node *here = out->owner ? out->owner->splits[out->level] : NULL;
        if (here && !node_is_refuted(here) &&
            (here->alpha > out->alpha || (out->awaits_eldest && !here->is_early))) {
            out->alpha = here->alpha;
            out->awaits_eldest = false;
            *update = (task_update){out->id, here->alpha, here->best_score};
            return out->taker;
        }
    }
    return NO_RANK;
}

bool split_take_recalled(worker_pool *pool, loan *recalled) {
    for (int i = 0; i < pool->loan_count; i++) {
        if (!pool->loans[i].owner) {
            *recalled = pool->loans[i];
            pool->loans[i] = pool->loans[--pool->loan_count];
            return true;
        }
    }
    return false;
}
