/* The search of one interior node: principal-variation search, as a row of named steps. */
#include "knowledge/syzygy.h"
#include "search/tree/tree.h"

static bool hash_settles(const worker *self, const node *here) {
    return here->kind != NODE_PV && here->stored.depth >= here->depth &&
           hash_entry_decides(&here->stored, here->beta) &&
           here->pos->rule50 < numbers(self)->hash_cutoff_max_rule50;
}

/* A guess will do if it leaves no doubt that the node is pruned, or that its quiet moves are. */
static int guess_eval(worker *self, const node *here, int earlier_eval) {
    if (here->kind == NODE_PV || here->depth > numbers(self)->guess_max_depth)
        return SCORE_NONE;
    const search_numbers *tuned = numbers(self);
    int if_improving = here->beta + tuned->reverse_futility_margin * (here->depth - 1);
    int pruned_from =
        earlier_eval == SCORE_NONE
            ? if_improving
            : clamp_int(earlier_eval, if_improving, if_improving + tuned->reverse_futility_margin);
    int futile_from =
        here->alpha - tuned->futility_base - tuned->futility_margin * (here->depth - 1);
    return tree_guess_eval(self, here->ply, futile_from, pruned_from);
}

static void evaluate(worker *self, node *here) {
    stack_entry *own = worker_stack(self, here->ply);
    here->raw_eval = here->static_eval = here->estimate = SCORE_NONE;
    here->improving = false;
    if (!here->pos->checkers) {
        int earlier = own[-2].static_eval != SCORE_NONE ? own[-2].static_eval : own[-4].static_eval;
        here->raw_eval = here->stored.eval;
        if (here->raw_eval == SCORE_NONE &&
            (here->static_eval = guess_eval(self, here, earlier)) == SCORE_NONE)
            here->raw_eval = tree_evaluate(self, here->pos, here->ply);
        if (here->raw_eval != SCORE_NONE)
            here->static_eval = tree_correct_eval(self, here->pos, here->ply, here->raw_eval);
        bool stored_says_more = hash_entry_decides(&here->stored, here->static_eval) &&
                                !score_is_decisive(here->stored.score);
        here->estimate = stored_says_more ? here->stored.score : here->static_eval;
        here->improving = earlier == SCORE_NONE || here->static_eval > earlier;
    }
    own->static_eval = (int16_t)here->static_eval;
}

/* Rewards or punishes the opponent's quiet move that led here. */
static void judge_last_move(worker *self, const node *here, int bonus, bool with_continuation) {
    const stack_entry *last = worker_stack(self, here->ply - 1);
    history_tables *tables = &self->tree->history;
    if (last->move == MOVE_NONE || last->is_noisy)
        return;
    if (techniques(self)->history)
        history_nudge(
            history_quiet_cell(tables->quiet[!here->pos->side], last->attacked, last->move), bonus,
            HISTORY_LIMIT);
    if (!with_continuation || !techniques(self)->continuation_history)
        return;
    for (int back = 1; back <= 2; back++)
        if (last[-back].arrival != NO_ARRIVAL)
            history_nudge(&tables->continuation[last[-back].arrival][last->arrival], bonus,
                          HISTORY_LIMIT);
}

/* The change in the evaluation is a first opinion of the last move, before any search. */
static void learn_from_eval(worker *self, node *here) {
    const stack_entry *last = worker_stack(self, here->ply - 1);
    if (here->raw_eval == SCORE_NONE || last->static_eval == SCORE_NONE)
        return;
    int gain = -here->static_eval - last->static_eval;
    int most = numbers(self)->history_eval_gain_max;
    judge_last_move(
        self, here,
        clamp_int(gain * numbers(self)->history_eval_gain_weight, -most, most) + most / 4, false);
    if (last->reduction >= numbers(self)->hindsight_min_reduction && gain > 0)
        here->depth++;
}

static void learn_from_refutation(worker *self, const node *here) {
    history_tables *tables = &self->tree->history;
    const search_techniques *use = techniques(self);
    stack_entry *own = worker_stack(self, here->ply);
    bool is_noisy = position_is_noisy(here->pos, here->best_move);
    int bonus = history_bonus(
        numbers(self),
        here->depth + (here->best_score > here->beta + numbers(self)->history_surprise_margin));

    history_reward(tables, &here->view, use, here->pos, here->best_move, bonus);
    for (int i = 0; i < here->tried_count && here->tried[i] != here->best_move; i++)
        if (!is_noisy || position_is_noisy(here->pos, here->tried[i]))
            history_reward(tables, &here->view, use, here->pos, here->tried[i], -bonus);
    if (!is_noisy && use->killers)
        own->killer = here->best_move;
    own->refutations += own->refutations < UINT8_MAX;
}

/* A bound teaches only if the evaluation lies on the wrong side of it. */
static void learn_correction(worker *self, const node *here, score_bound bound) {
    if (here->raw_eval == SCORE_NONE || score_is_decisive(here->best_score) ||
        (here->best_move && position_is_noisy(here->pos, here->best_move)) ||
        !(bound & (here->best_score > here->static_eval ? BOUND_LOWER : BOUND_UPPER)))
        return;
    const search_numbers *tuned = numbers(self);
    int step =
        (here->best_score - here->static_eval) * here->depth / tuned->correction_depth_divisor;
    history_learn_correction(
        &self->tree->history, here->pos, tree_sequence(self, here->ply),
        clamp_int(step, -tuned->correction_step_max, tuned->correction_step_max));
}

static void store(worker *self, const node *here, int score, int depth, score_bound bound) {
    hash_entry entry = {here->best_move, score, here->raw_eval, depth, bound, here->was_pv};
    tree_store(self->tree, here->pos->key, here->ply, &entry, FOUND_HERE);
    if (depth >= self->tree->core_entry_depth)
        self->tree->cores.stored(self, here->pos, &entry);
}

static score_bound bound_of(int score, int alpha, int beta) {
    return score >= beta ? BOUND_LOWER : score > alpha ? BOUND_EXACT : BOUND_UPPER;
}

static int conclude(worker *self, const node *here, int first_alpha) {
    if (here->move_count == 0)
        return here->excluded        ? first_alpha
               : here->pos->checkers ? here->ply - SCORE_MATE
                                     : SCORE_DRAW;
    score_bound bound = bound_of(here->best_score, first_alpha, here->beta);
    if (bound == BOUND_LOWER)
        learn_from_refutation(self, here);
    if (here->excluded)
        return here->best_score;
    if (bound == BOUND_UPPER && here->kind != NODE_ALL)
        judge_last_move(self, here, history_bonus(numbers(self), here->depth) / 2, true);
    if (techniques(self)->correction_history)
        learn_correction(self, here, bound);
    /* A root that was allowed only some of its moves has not found the position's score. */
    if (tree_has_all_moves(self, here))
        store(self, here, here->best_score, here->depth, bound);
    return here->best_score;
}

/* A win sooner is better, so that the search heads for the tables. */
static int look_up_ending(worker *self, const node *here) {
    int outcome;
    if (!syzygy_probe(here->pos, &outcome))
        return SCORE_NONE;
    self->tree->counters.table_hits++;
    if (outcome < 0 && movegen_count(here->pos) == 0)
        return here->ply - SCORE_MATE;
    int score = outcome * (SCORE_TABLE_WIN - here->ply);
    hash_entry entry = {
        MOVE_NONE,   score,
        SCORE_NONE,  min_int(here->depth + numbers(self)->table_depth_bonus, PLY_MAX - 1),
        BOUND_EXACT, false};
    tree_store(self->tree, here->pos->key, here->ply, &entry, FOUND_HERE);
    return score;
}

static bool belongs_to_cores(const worker *self, const node *here) {
    const search_tree *tree = self->tree;
    return tree->offloading == CORES_AWAITED && here->depth <= tree->job_depth && here->ply > 0 &&
           tree_cores_may_have(tree, here->pos) && (here->kind != NODE_PV || !tree->use.host_pv);
}

/* The steps that may spare the move loop. Returns the node's score, or SCORE_NONE. */
static int try_shortcuts(worker *self, node *here) {
    bool may_prune = here->kind != NODE_PV && !here->pos->checkers;
    int score = may_prune ? tree_prune_by_eval(self, here) : SCORE_NONE;
    if (score != SCORE_NONE) {
        if (here->stored.eval != here->raw_eval)
            store(self, here, SCORE_NONE, -1, BOUND_NONE);
        return score;
    }
    if (here->stored.move && !movegen_is_legal(here->pos, here->stored.move))
        here->stored.move = MOVE_NONE;

    if (belongs_to_cores(self, here) &&
        (score = self->tree->cores.search(self, here, false)) != SCORE_NONE) {
        if (!self->unwinding)
            store(self, here, score, here->depth, bound_of(score, here->alpha, here->beta));
        return score;
    }
    if (may_prune && (score = tree_prune_by_search(self, here)) != SCORE_NONE)
        return score;

    /* With no move from an earlier visit, the order is poor and the node was never important. */
    if (techniques(self)->iterative_reduction && here->kind != NODE_ALL && !here->stored.move &&
        here->depth >= numbers(self)->iterative_reduction_min_depth && here->ply > 0)
        here->depth--;
    return tree_test_singular(self, here);
}

CPU_CLONES int tree_search(worker *self, const position *pos, int ply, int depth, int alpha,
                           int beta, node_kind kind, chess_move excluded) {
    assert(-SCORE_INFINITE <= alpha && beta <= SCORE_INFINITE);
    assert(kind == NODE_PV ? alpha < beta || self->unwinding : alpha + 1 == beta);
    assert(ply > 0 || (self->root && kind == NODE_PV && !excluded));
    if (kind == NODE_PV)
        self->pv[ply].length = 0;
    if (depth <= 0 || ply >= PLY_MAX - 1)
        return tree_quiesce(self, pos, ply, alpha, beta);
    if (self->unwinding)
        return SCORE_DRAW;
    if (ply > 0) {
        if (tree_is_drawn(self, pos, ply))
            return SCORE_DRAW;
        /* No mate found from here can beat a shorter one already known. */
        if (ply - SCORE_MATE >= beta)
            return ply - SCORE_MATE;
        if (SCORE_MATE - ply - 1 <= alpha)
            return SCORE_MATE - ply - 1;
    }

    node here;
    node_begin(&here, pos, ply, depth, kind);
    here.alpha = alpha;
    here.beta = beta;
    here.excluded = excluded;
    tree_probe(self, pos, ply, &here.stored);
    stack_entry *own = worker_stack(self, ply);
    if (!excluded && hash_settles(self, &here))
        return here.stored.score;
    if (self->probed_men && ply > 0 && !excluded && syzygy_covers(pos, self->probed_men)) {
        int score = look_up_ending(self, &here);
        if (score != SCORE_NONE)
            return score;
    }
    if (here.stored.move)
        worker_prefetch(&self->tree->table, pos, here.stored.move);
    here.was_pv = kind == NODE_PV || here.stored.was_pv;
    if (ply == 0 && techniques(self)->previous_best_first)
        here.stored.move = self->root->first_move;

    own[1].killer = MOVE_NONE;
    own[2].refutations = 0;
    evaluate(self, &here);
    if (!excluded) {
        learn_from_eval(self, &here);
        int score = try_shortcuts(self, &here);
        if (self->unwinding)
            return SCORE_DRAW;
        if (score != SCORE_NONE)
            return score;
    } else if (here.stored.move != excluded && !movegen_is_legal(pos, here.stored.move)) {
        here.stored.move = MOVE_NONE; /* the entry has been replaced since the test began */
    }

    tree_open_view(self, pos, ply, &here.view);
    move_picker_start(&here.picker, pos, &self->tree->history, &here.view, techniques(self),
                      numbers(self), here.stored.move, own->killer);
    tree_search_moves(self, &here);
    if (self->unwinding)
        return SCORE_DRAW;
    if (tree_may_sweep(self, &here) && !node_is_refuted(&here))
        self->tree->cores.sweep(self, &here);
    int score = conclude(self, &here, alpha);
    assert(abs(score) < SCORE_INFINITE);
    return score;
}
