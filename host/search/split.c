#include "search/split.h"

#include <limits.h>
#include <string.h>

#include "search/tree.h"

enum {
    /* At an expected cut node the next few moves are still likely to refute it. */
    CUT_NODE_LIKELY_MOVES = 3,
    CUT_NODE_DEPTH_PENALTY = 4,
    /* From this depth on, one move is worth a message, and the moves keep their order. */
    SINGLE_MOVE_DEPTH = 12,
};

void split_open(worker *self, node *here) {
    here->no_pass_before_ply = self->no_pass_before_ply;
    self->splits[self->split_count++] = here;
}

static void recall_loans(worker *self, int from_level) {
    searcher *rank = self->rank;
    for (int i = 0; i < rank->loan_count; i++) {
        loan *out = &rank->loans[i];
        if (out->owner == self && out->level >= from_level) {
            self->splits[out->level]->loans--;
            out->owner = NULL;
            rank->yield_at_nodes = 0; /* so that the taker hears at once */
        }
    }
}

void split_close(worker *self, node *here) {
    int level = self->split_count - 1;
    while (here->loans > 0 && !node_is_refuted(here))
        worker_suspend(self, WORKER_AWAITS_HELPERS);
    if (here->loans > 0)
        recall_loans(self, level);
    self->split_count--;
    if (self->unwinding && self->unwind_level == level)
        self->unwinding = false;
}

void split_unwind(worker *self, int level) {
    if (self->unwinding && self->unwind_level <= level)
        return;
    recall_loans(self, level);
    if (self->state == WORKER_AWAITS_JOB && !self->unwinding)
        accel_cancel(self->rank->shared.cores, self->job.tag);
    if (self->state == WORKER_HAS_JOB || self->state == WORKER_AWAITS_HELPERS)
        self->state = WORKER_READY;
    self->unwinding = true;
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
    bool doubtful = here->kind == NODE_CUT && searched < CUT_NODE_LIKELY_MOVES;
    return (is_remote ? here->depth : -here->depth) - doubtful * CUT_NODE_DEPTH_PENALTY;
}

static bool choose_split(searcher *rank, bool is_remote, loan *chosen) {
    int best = INT_MIN;
    for (int i = 0; i < rank->worker_count; i++) {
        worker *owner = rank->workers[i];
        for (int level = 0; !owner->unwinding && level < owner->split_count; level++) {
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

void split_describe(worker *owner, const node *here, task *work) {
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
    memcpy(work->frames, worker_frame(owner, here->ply - FRAMES_BEFORE), sizeof work->frames);
    memcpy(work->keys, worker_key(owner, here->ply - REPETITION_PLIES), sizeof work->keys);
}

bool split_lend(searcher *rank, int taker, task *work) {
    bool is_remote = taker != rank_number(rank);
    loan out = {.taker = taker};
    while (rank->loan_count < LOANS_MAX && choose_split(rank, is_remote, &out)) {
        node *here = out.owner->splits[out.level];
        list_brothers(out.owner, here);
        bool in_bulk = is_remote && here->kind != NODE_PV && here->depth < SINGLE_MOVE_DEPTH;
        take_brothers(here, in_bulk ? TASK_MOVES_MAX : 1, work);
        if (work->brother_count == 0)
            continue;
        split_describe(out.owner, here, work);
        out.alpha = here->alpha;
        work->loan_id = out.id = ++rank->last_loan_id;
        rank->loans[rank->loan_count++] = out;
        rank->counters.splits++;
        here->loans++;
        return true;
    }
    return false;
}

void split_assign(worker *self, int lender, const task *work) {
    self->lender = lender;
    self->work = *work;
    self->task_nodes = 0;
    self->state = WORKER_READY;
}

void split_enter_task(worker *self) {
    const task *work = &self->work;
    self->root_depth = work->root_depth;
    self->probed_men = work->probed_men;
    self->no_pass_before_ply = work->no_pass_before_ply;
    memcpy(worker_frame(self, work->ply - FRAMES_BEFORE), work->frames, sizeof work->frames);
    memcpy(worker_key(self, work->ply - REPETITION_PLIES), work->keys, sizeof work->keys);
    memset(worker_frame(self, work->ply + 1), 0, 2 * sizeof(frame));
}

void split_run_task(worker *self) {
    const task *work = &self->work;
    split_enter_task(self);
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

    self->answer =
        (task_answer){work->loan_id, here.best_score, here.best_move, self->pv[work->ply]};
}

void split_settle(searcher *rank, const task_answer *answer) {
    for (int i = 0; i < rank->loan_count; i++) {
        loan out = rank->loans[i];
        if (out.id != answer->loan_id)
            continue;
        rank->loans[i] = rank->loans[--rank->loan_count];
        if (!out.owner)
            return;
        node *here = out.owner->splits[out.level];
        here->loans--;
        tree_record(out.owner, here, answer->move, answer->score, answer->pv.moves + 1,
                    max_int(answer->pv.length - 1, 0));
        if (node_is_refuted(here))
            split_unwind(out.owner, out.level);
        else if (out.owner->state == WORKER_AWAITS_HELPERS)
            out.owner->state = WORKER_READY;
        return;
    }
}

static worker *find_taker(searcher *rank, int lender, uint32_t loan_id) {
    for (int i = 0; i < rank->worker_count; i++) {
        worker *taker = rank->workers[i];
        if (taker->state != WORKER_FREE && taker->lender == lender &&
            taker->work.loan_id == loan_id)
            return taker;
    }
    return NULL;
}

void split_cancel_task(searcher *rank, int lender, uint32_t loan_id) {
    worker *taker = find_taker(rank, lender, loan_id);
    if (taker)
        split_unwind(taker, UNWIND_ALL);
}

void split_raise_alpha(searcher *rank, int lender, uint32_t loan_id, int alpha) {
    worker *taker = find_taker(rank, lender, loan_id);
    if (!taker)
        return;
    int *own = taker->split_count > 0 ? &taker->splits[0]->alpha : &taker->work.alpha;
    *own = max_int(*own, alpha);
}

bool split_take_raised(searcher *rank, loan *raised) {
    for (loan *out = rank->loans; out < rank->loans + rank->loan_count; out++) {
        const node *here = out->owner ? out->owner->splits[out->level] : NULL;
        if (here && here->alpha > out->alpha && !node_is_refuted(here)) {
            out->alpha = here->alpha;
            *raised = *out;
            return true;
        }
    }
    return false;
}

bool split_take_recalled(searcher *rank, loan *recalled) {
    for (int i = 0; i < rank->loan_count; i++) {
        if (!rank->loans[i].owner) {
            *recalled = rank->loans[i];
            rank->loans[i] = rank->loans[--rank->loan_count];
            return true;
        }
    }
    return false;
}
