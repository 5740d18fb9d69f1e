/* Guesses that settle a node without searching all of its moves, and the test for a forced move. */
#include "search/tree/tree.h"

int tree_prune_by_eval(worker *self, const node *here) {
    const search_techniques *use = techniques(self);
    if (score_is_decisive(here->beta))
        return SCORE_NONE;
    /* Reverse futility: so far ahead that a shallow search will not lose it all. */
    if (use->reverse_futility && here->depth <= numbers(self)->reverse_futility_max_depth &&
        here->estimate - numbers(self)->reverse_futility_margin * (here->depth - here->improving) >=
            here->beta)
        return (here->estimate + here->beta) / 2;
    /* Razoring: so far behind that only a capture could help. */
    if (use->razoring && here->depth <= numbers(self)->razoring_max_depth &&
        here->estimate + numbers(self)->razoring_margin * here->depth < here->alpha) {
        int score = tree_quiesce(self, here->pos, here->ply, here->alpha, here->beta);
        if (score <= here->alpha)
            return score;
    }
    return SCORE_NONE;
}

/* With only pawns left, having to move is often the whole problem. */
static bool may_pass(worker *self, const node *here) {
    const position *pos = here->pos;
    return here->depth >= numbers(self)->null_move_min_depth && here->estimate >= here->beta &&
           here->static_eval + numbers(self)->reverse_futility_margin >= here->beta &&
           worker_stack(self, here->ply - 1)->move != MOVE_NONE &&
           here->ply >= self->no_pass_before_ply &&
           (pos->by_color[pos->side] & ~(pos->by_type[PAWN] | pos->by_type[KING]));
}

static int search_after_pass(worker *self, const node *here, int depth) {
    position next;
    prefetch(hash_table_bucket(&self->tree->table, here->pos->key ^ zobrist.black_to_move));
    worker_pass(self, here->pos, here->ply, &next);
    return tree_null_window(self, &next, here->ply, depth, here->alpha, NODE_ALL);
}

/* Null move: if passing holds beta, some real move will. */
static int try_null_move(worker *self, node *here) {
    int depth = here->depth - numbers(self)->null_move_reduction -
                here->depth / numbers(self)->null_move_depth_per_ply -
                min_int((here->estimate - here->beta) / numbers(self)->null_move_surplus_per_ply,
                        numbers(self)->null_move_max_surplus_plies);
    int score = search_after_pass(self, here, depth);
    here->is_threatened = score <= here->beta - numbers(self)->threat_margin;
    if (score < here->beta)
        return SCORE_NONE;
    score = score_is_decisive(score) ? here->beta : score;
    if (here->depth < numbers(self)->null_move_verify_depth || self->no_pass_before_ply)
        return score;

    /* Deep in the tree a zugzwang costs too much, so real moves must agree. */
    self->no_pass_before_ply = here->ply + 1 + depth * 3 / 4;
    int verified = tree_search(self, here->pos, here->ply, depth, here->alpha, here->beta, NODE_ALL,
                               MOVE_NONE);
    self->no_pass_before_ply = 0;
    return verified >= here->beta ? score : SCORE_NONE;
}

/* ProbCut: a capture that beats beta by a margin in a shallow search will beat it in a full one. */
static int try_probcut(worker *self, const node *here) {
    const position *pos = here->pos;
    int target = here->beta + numbers(self)->probcut_margin;
    int depth = max_int(here->depth - numbers(self)->probcut_reduction, 0);
    if (score_is_decisive(target) || (here->stored.bound != BOUND_NONE &&
                                      here->stored.depth > depth && here->stored.score < target))
        return SCORE_NONE;

    move_picker picker;
    chess_move first = here->stored.move && position_is_noisy(pos, here->stored.move)
                           ? here->stored.move
                           : MOVE_NONE;
    move_picker_start(&picker, pos, &self->tree->history, NULL, techniques(self), numbers(self),
                      first, MOVE_NONE);
    for (chess_move move; !self->unwinding && (move = move_picker_next(&picker));) {
        if (!exchange_gains(pos, move, target - here->static_eval))
            continue;
        position next;
        worker_prefetch(&self->tree->table, pos, move);
        worker_play(self, pos, here->ply, move, &next);
        int score = tree_null_window(self, &next, here->ply, 0, target - 1, NODE_ALL);
        if (score >= target)
            score = tree_null_window(self, &next, here->ply, depth, target - 1,
                                     here->kind == NODE_CUT ? NODE_ALL : NODE_CUT);
        if (score >= target && !self->unwinding) {
            hash_entry entry = {move, score, here->raw_eval, depth + 1, BOUND_LOWER, here->was_pv};
            tree_store(self->tree, pos->key, here->ply, &entry, FOUND_HERE);
            return score;
        }
    }
    return SCORE_NONE;
}

int tree_prune_by_search(worker *self, node *here) {
    int score = SCORE_NONE;
    if (score_is_decisive(here->beta))
        return SCORE_NONE;
    if (techniques(self)->null_move && may_pass(self, here))
        score = try_null_move(self, here);
    if (score == SCORE_NONE && techniques(self)->probcut &&
        here->depth >= numbers(self)->probcut_min_depth)
        score = try_probcut(self, here);
    return score;
}

/* Deep Blue's singular extension: a move far better than all the others is searched deeper. */
int tree_test_singular(worker *self, node *here) {
    const hash_entry *stored = &here->stored;
    if (here->depth < numbers(self)->singular_min_depth || !techniques(self)->singular_extension ||
        !stored->move || here->ply == 0 || here->ply >= 2 * self->root_depth ||
        !(stored->bound & BOUND_LOWER) ||
        stored->depth < here->depth - numbers(self)->singular_hash_depth_slack ||
        score_is_decisive(stored->score))
        return SCORE_NONE;

    int bar = stored->score - here->depth;
    int others = tree_search(self, here->pos, here->ply, (here->depth - 1) / 2, bar - 1, bar,
                             here->kind == NODE_CUT ? NODE_CUT : NODE_ALL, stored->move);
    if (others < bar) {
        bool doubled =
            here->kind != NODE_PV && others < bar - numbers(self)->singular_double_margin &&
            worker_stack(self, here->ply)->double_extensions < numbers(self)->singular_max_doubles;
        bool tripled = doubled && others < bar - numbers(self)->singular_triple_margin &&
                       !position_is_noisy(here->pos, stored->move);
        here->hash_move_extension = 1 + doubled + tripled;
    } else if (others >= here->beta && here->kind != NODE_PV && !score_is_decisive(others)) {
        return others; /* two different moves refute the node */
    } else if (stored->score >= here->beta || here->kind == NODE_CUT) {
        here->hash_move_extension = here->kind == NODE_PV ? -1 : -2;
    }
    return SCORE_NONE;
}
