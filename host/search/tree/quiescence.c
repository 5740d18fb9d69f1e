/* The search past the horizon: captures and queen promotions until the position is quiet, and every
 * answer to a check. */
#include "search/tree/tree.h"

typedef struct {
    const position *pos;
    int ply;
    int alpha, beta;
    int static_eval;
    int best_score;
    chess_move best_move;
} quiet_node;

/* `number` counts the moves searched so far. */
ALWAYS_INLINE bool prunes(worker *self, quiet_node *here, chess_move move, int number) {
    const search_techniques *use = techniques(self);
    const position *pos = here->pos;
    if (here->best_score <= -SCORE_DECISIVE_MIN)
        return false;
    if (!pos->checkers && !tree_recaptures(self, here->ply, move) && !move_is_promotion(move)) {
        if (use->late_move_pruning && number >= numbers(self)->quiescence_max_moves)
            return true;
        int hope = here->static_eval + numbers(self)->quiescence_margin;
        if (use->futility && hope <= here->alpha) {
            if (exchange_gains(pos, move, 1))
                return false;
            here->best_score = max_int(here->best_score, hope);
            return true;
        }
    }
    return use->static_exchange && !exchange_gains(pos, move, 0);
}

ALWAYS_INLINE void search_moves(worker *self, quiet_node *here, chess_move first) {
    const position *pos = here->pos;
    worker_stack(self, here->ply)->static_eval = (int16_t)here->static_eval;
    here->alpha = max_int(here->alpha, here->best_score);
    history_view view;
    if (pos->checkers)
        tree_open_view(self, pos, here->ply, &view);
    if (first &&
        !((pos->checkers || position_is_noisy(pos, first)) && movegen_is_legal(pos, first)))
        first = MOVE_NONE;
    move_picker picker;
    move_picker_start(&picker, pos, &self->tree->history, pos->checkers ? &view : NULL,
                      techniques(self), numbers(self), first, MOVE_NONE);

    int searched = 0;
    for (chess_move move; here->alpha < here->beta && (move = move_picker_next(&picker));) {
        worker_prefetch(&self->tree->table, pos, move);
        if (prunes(self, here, move, searched))
            continue;
        searched++;
        position next;
        worker_play(self, pos, here->ply, move, &next);
        stack_entry *own = worker_stack(self, here->ply);
        own[1].quiescent_plies = own->quiescent_plies + 1;
        int score = -tree_quiesce(self, &next, here->ply + 1, -here->beta, -here->alpha);
        if (self->unwinding)
            return;
        here->best_score = max_int(here->best_score, score);
        if (score > here->alpha) {
            here->alpha = score;
            here->best_move = move;
        }
        /* One escape from check shows that it is not mate. */
        if (techniques(self)->late_move_pruning && here->best_score > -SCORE_DECISIVE_MIN)
            picker.skip_quiet = true;
    }
}

static int search_with_table(worker *self, quiet_node *here) {
    search_tree *tree = self->tree;
    const position *pos = here->pos;
    hash_entry stored;
    tree_probe(self, pos, here->ply, &stored);
    if (here->beta == here->alpha + 1 && hash_entry_decides(&stored, here->beta) &&
        pos->rule50 < numbers(self)->hash_cutoff_max_rule50)
        return stored.score;

    int raw_eval = stored.eval;
    if (!pos->checkers) {
        if (raw_eval == SCORE_NONE)
            raw_eval = tree_evaluate(self, pos, here->ply);
        here->static_eval = tree_correct_eval(self, pos, here->ply, raw_eval);
        bool stored_says_more =
            hash_entry_decides(&stored, here->static_eval) && !score_is_decisive(stored.score);
        here->best_score = stored_says_more ? stored.score : here->static_eval;
    }
    if (here->best_score < here->beta)
        search_moves(self, here, stored.move);
    else if (stored.eval != SCORE_NONE)
        return here->best_score;
    if (self->unwinding)
        return SCORE_DRAW;

    score_bound bound = here->best_score >= here->beta ? BOUND_LOWER : BOUND_UPPER;
    hash_entry entry = {here->best_move, here->best_score, raw_eval, 0, bound, stored.was_pv};
    tree_store(tree, pos->key, here->ply, &entry, FOUND_HERE);
    return here->best_score;
}

CPU_CLONES int tree_quiesce(worker *self, const position *pos, int ply, int alpha, int beta) {
    search_tree *tree = self->tree;
    if (self->unwinding || tree_is_drawn(self, pos, ply))
        return SCORE_DRAW;
    if (ply >= PLY_MAX - 1 ||
        (worker_stack(self, ply)->quiescent_plies >= tree->capture_plies && !pos->checkers))
        return pos->checkers ? SCORE_DRAW : tree_evaluate(self, pos, ply);
    tree->counters.selective_depth = max_int(tree->counters.selective_depth, ply);

    quiet_node here = {pos, ply, alpha, beta, SCORE_NONE, ply - SCORE_MATE, MOVE_NONE};
    int guess = pos->checkers ? SCORE_NONE : tree_guess_eval(self, ply, alpha, beta);
    if (guess == SCORE_NONE)
        return search_with_table(self, &here);
    /* A node this clear is searched sooner than its hash bucket is fetched. */
    if (guess >= beta)
        return (guess + beta) / 2;
    here.static_eval = here.best_score = guess;
    search_moves(self, &here, MOVE_NONE);
    return here.best_score;
}
