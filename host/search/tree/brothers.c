/* A node's move loop: which moves to search, how deep, and what their scores mean for the node. */
#include <string.h>

#include "search/tree/tree.h"

static bool quiets_are_futile(const worker *self, const node *here, int depth) {
    return techniques(self)->futility && depth <= numbers(self)->futility_max_depth &&
           !here->pos->checkers &&
           here->static_eval + numbers(self)->futility_base +
                   numbers(self)->futility_margin * depth <=
               here->alpha &&
           !score_is_decisive(here->alpha);
}

/* Until one move avoids a known loss, none may be skipped. */
static bool may_prune(const node *here) {
    return here->ply > 0 && here->best_score > -SCORE_DECISIVE_MIN;
}

/* Asked before each move is drawn, so that hopeless quiet moves are not even generated. */
ALWAYS_INLINE chess_move draw_move(const worker *self, node *here) {
    int late =
        (numbers(self)->late_move_base_count + here->depth * here->depth) >> !here->improving;
    if (may_prune(here) && ((techniques(self)->late_move_pruning && here->move_count >= late) ||
                            quiets_are_futile(self, here, here->depth - 1)))
        here->picker.skip_quiet = true;
    return move_picker_next(&here->picker);
}

/* `depth` is what the move would be searched to after its reduction. */
static bool prunes_quiet(const worker *self, node *here, chess_move move, int depth, int history) {
    if (quiets_are_futile(self, here, depth)) {
        here->picker.skip_quiet = true;
        return true;
    }
    if (techniques(self)->history_pruning && depth <= numbers(self)->history_pruning_max_depth &&
        history < -numbers(self)->history_pruning_margin * here->depth)
        return true;
    return techniques(self)->static_exchange && !history_view_is_safe(&here->view, move) &&
           !exchange_gains(here->pos, move, -numbers(self)->quiet_exchange_margin * depth * depth);
}

/* Even with what it takes, the mover would be far behind. A check may win more. */
static bool capture_is_futile(const worker *self, const node *here, chess_move move, int depth) {
    const position *pos = here->pos;
    const search_numbers *tuned = numbers(self);
    if (depth > tuned->capture_futility_max_depth || pos->checkers ||
        score_is_decisive(here->alpha) ||
        here->static_eval + tuned->capture_futility_base + tuned->capture_futility_margin * depth +
                exchange_first_gain(pos, move) >
            here->alpha)
        return false;
    int type = piece_type(pos->board[move_from(move)]);
    return type != PAWN && !bb_has(attacks_piece(type, move_to(move), position_occupied(pos)),
                                   position_king(pos, !pos->side));
}

static bool prunes_noisy(const worker *self, const node *here, chess_move move, int depth) {
    if (techniques(self)->capture_futility && capture_is_futile(self, here, move, depth))
        return true;
    return techniques(self)->static_exchange && here->picker.stage == PICK_BAD_NOISY &&
           !exchange_gains(here->pos, move, -numbers(self)->capture_exchange_margin * here->depth);
}

static int adjust_reduction(worker *self, const node *here, chess_move move, int reduction) {
    const stack_entry *own = worker_stack(self, here->ply);
    bool noisy_hash_move = here->stored.move && position_is_noisy(here->pos, here->stored.move);
    const search_numbers *tuned = numbers(self);
    return reduction + here->was_pv * tuned->reduction_former_pv +
           (here->kind != NODE_PV) * tuned->reduction_not_pv +
           (here->kind == NODE_CUT) * tuned->reduction_cut_node +
           !here->improving * tuned->reduction_not_improving +
           noisy_hash_move * tuned->reduction_noisy_hash_move +
           (move == here->picker.killer) * tuned->reduction_killer +
           (own[1].refutations > tuned->easy_refutations) * tuned->reduction_easy_refutations;
}

static int extension_of(worker *self, const node *here, chess_move move) {
    const search_techniques *use = techniques(self);
    const stack_entry *last = worker_stack(self, here->ply - 1);
    if (move == here->stored.move && here->hash_move_extension)
        return here->hash_move_extension;
    if (here->ply >= 2 * self->root_depth)
        return 0;
    bool recaptures = last->is_noisy && tree_recaptures(self, here->ply, move);
    return (use->recapture_extension && here->kind == NODE_PV && recaptures) ||
           (use->threat_extension && here->is_threatened && here->move_count == 1);
}

/* The fifty-move rule is not near, so a quiet move can draw only by a repetition. */
static bool draws_at_once(worker *self, const node *here, chess_move move) {
    if (!position_is_noisy(here->pos, move) && move_kind(move) == MOVE_NORMAL)
        return tree_repeats(self, worker_likely_key(here->pos, move), here->ply + 1,
                            worker_stack(self, here->ply)->reversible_plies + 1);
    position next;
    position_play(here->pos, move, &next);
    return tree_is_drawn_as_it_stands(&next);
}

/* Takes the cores' word that the move is no better than alpha. Their job may have come here by
 * another path, and they know nothing of insufficient material, so the host looks for a draw. */
static bool verdict_settles(worker *self, node *here, chess_move move, int reduction) {
    verdict found = here->verdicts->by_target[move_to(move)];
    if (found.bound > here->alpha ||
        found.depth < max_int(here->depth - max_int(reduction / PLY, 0), 1) ||
        (found.bound < SCORE_DRAW && draws_at_once(self, here, move)))
        return false;
    here->best_score = max_int(here->best_score, found.bound);
    self->tree->settled_moves++;
    return true;
}

/* The first few moves are so often the best that no sweep spares them. */
static bool is_late(const worker *self, const node *here, int number) {
    return number + (here->excluded != MOVE_NONE) >
           numbers(self)->sweep_early_moves + (here->kind == NODE_PV);
}

static bool sweep_settles(worker *self, node *here, chess_move move, int number) {
    if (!bb_has(here->swept.targets, move_to(move)) || !is_late(self, here, number) ||
        here->best_score <= -SCORE_DECISIVE_MIN ||
        (here->swept.bound < SCORE_DRAW && draws_at_once(self, here, move)))
        return false;
    here->best_score = max_int(here->best_score, here->swept.bound);
    self->tree->settled_moves++;
    return true;
}

static bool is_close_rival(const worker *self, const node *here, chess_move move) {
    if (!here->verdicts || here->verdicts->key != here->pos->key)
        return false;
    verdict found = here->verdicts->by_target[move_to(move)];
    return found.rival == move && found.bound > here->alpha - numbers(self)->rival_window;
}

/* Only once the eldest has been searched, since most nodes end with it. */
ALWAYS_INLINE void ask_cores(worker *self, node *here) {
    /* A node that has been swept has been searched, and so is in the hash table. */
    bool may_be_swept =
        (here->depth >= self->tree->sweep_depth) & (here->stored.bound != BOUND_NONE);
    if (!(here->was_pv | may_be_swept)) /* as for most: one branch, since it is hard to predict */
        return;
    if (here->was_pv)
        here->verdicts = self->tree->cores.verdicts(self, here->pos);
    if (may_be_swept && tree_may_sweep(self, here))
        here->swept = self->tree->cores.look_up(self, here);
}

ALWAYS_INLINE bool next_brother(worker *self, node *here, brother *next) {
    if (here->is_listed) {
        if (here->next_brother == here->brother_count)
            return false;
        *next = here->brothers[here->next_brother++];
        return true;
    }
    search_tree *tree = self->tree;
    const search_techniques *use = techniques(self);
    const position *pos = here->pos;
    for (chess_move move; (move = draw_move(self, here));) {
        if (move == here->excluded ||
            (here->ply == 0 && !move_is_among(move, self->root->moves, self->root->move_count)))
            continue;
        int number = ++here->move_count;
        if (tree_may_ask_cores(self, pos) && number == (here->excluded ? 1 : 2))
            ask_cores(self, here);
        bool is_rival = is_close_rival(self, here, move);
        if (!is_rival && sweep_settles(self, here, move, number))
            continue;
        worker_prefetch(&tree->table, pos, move);
        int reduction = 0;
        if (number > 1) {
            bool is_noisy = position_is_noisy(pos, move);
            int history = is_noisy ? *history_capture_cell(&tree->history, pos, move)
                                   : history_of_quiet(&here->view, pos, move);
            reduction = tree->reductions[is_noisy][min_int(here->depth, REDUCTION_TABLE_SIZE - 1)]
                                        [min_int(number, REDUCTION_TABLE_SIZE - 1)] -
                        history * PLY / numbers(self)->reduction_history_per_ply;
            int depth = max_int(here->depth - reduction / PLY, 0);
            bool was_met = move_is_among(move, here->swept.rivals, SWEEP_RIVALS);
            if (may_prune(here) && !was_met &&
                (is_noisy ? prunes_noisy(self, here, move, depth)
                          : prunes_quiet(self, here, move, depth, history)))
                continue;
            bool reduces = use->late_move_reductions && here->depth >= 2 &&
                           number > 1 + (here->kind == NODE_PV) + (here->ply == 0);
            reduction = reduces && move != here->swept.favourite
                            ? adjust_reduction(self, here, move, reduction)
                            : 0;
            reduction += (was_met && !is_rival) * numbers(self)->reduction_sweep_rival;
        }
        int16_t bonus = 0;
        if (here->ply == 0 && self->root->takes_bonuses)
            bonus = *root_choice_bonus(self->root, move) =
                (int16_t)(number > 1 ? tree->cores.bonus(self, move) : 0);
        if (here->tried_count < TRIED_MAX)
            here->tried[here->tried_count++] = move;
        if (here->verdicts && here->verdicts->key == pos->key) {
            if (verdict_settles(self, here, move, reduction))
                continue;
            reduction += is_rival * numbers(self)->reduction_rival;
        }
        *next = (brother){move, (uint8_t)number, (int8_t)extension_of(self, here, move),
                          (int16_t)(bonus > 0 ? 0 : reduction), bonus};
        return true;
    }
    return false;
}

bool tree_next_brother(worker *self, node *here, brother *next) {
    return next_brother(self, here, next);
}

/* A null-window search, first at a reduced depth. May change `depth` for a later full search. */
ALWAYS_INLINE int search_reduced(worker *self, const node *here, const position *next,
                                 int reduction, int alpha, int *depth) {
    node_kind opposite = here->kind == NODE_CUT ? NODE_ALL : NODE_CUT;
    int plies = (reduction + (next->checkers ? numbers(self)->reduction_gives_check : 0)) / PLY;
    int reduced = max_int(*depth - plies, 1);
    if (reduced >= *depth)
        return tree_null_window(self, next, here->ply, *depth, alpha, opposite);

    stack_entry *own = worker_stack(self, here->ply);
    own->reduction = (uint8_t)(*depth - reduced);
    int score = tree_null_window(self, next, here->ply, reduced, alpha, NODE_CUT);
    own->reduction = 0;
    if (score <= alpha)
        return score;
    *depth += (score > here->best_score + numbers(self)->deeper_research_margin + 2 * *depth) -
              (score < here->best_score + numbers(self)->shallower_research_margin);
    return *depth > reduced ? tree_null_window(self, next, here->ply, *depth, alpha, opposite)
                            : score;
}

ALWAYS_INLINE int search_move(worker *self, const node *here, brother chosen) {
    position next;
    worker_play(self, here->pos, here->ply, chosen.move, &next);
    worker_stack(self, here->ply + 1)->double_extensions += chosen.extension > 1;
    int depth = here->depth - 1 + chosen.extension;
    if (next.checkers && techniques(self)->check_extension && chosen.extension == 0 &&
        here->ply < 2 * self->root_depth && exchange_gains(here->pos, chosen.move, 0))
        depth++;

    if (here->kind != NODE_PV || chosen.number > 1) {
        int alpha = here->alpha; /* a helper may raise the node's meanwhile */
        int score = search_reduced(self, here, &next, chosen.reduction, alpha, &depth);
        if (here->kind != NODE_PV || score <= alpha)
            return score;
    }
    return -tree_search(self, &next, here->ply + 1, depth, -here->beta, -here->alpha, NODE_PV,
                        MOVE_NONE);
}

static int search_with_bonus(worker *self, const node *here, brother chosen) {
    node shifted = *here;
    shifted.alpha = tree_add_bonus(here->alpha, -chosen.bonus);
    shifted.beta = max_int(tree_add_bonus(here->beta, -chosen.bonus), shifted.alpha + 1);
    shifted.best_score = tree_add_bonus(here->best_score, -chosen.bonus);
    return tree_add_bonus(search_move(self, &shifted, chosen), chosen.bonus);
}

ALWAYS_INLINE int search_brother(worker *self, const node *here, brother chosen) {
    return chosen.bonus ? search_with_bonus(self, here, chosen) : search_move(self, here, chosen);
}

void tree_rehearse(worker *self, const node *here, brother chosen) {
    search_brother(self, here, chosen);
}

void tree_record(worker *self, node *here, chess_move move, int score, const chess_move *reply,
                 int reply_length) {
    here->best_score = max_int(here->best_score, score);
    if (score <= here->alpha)
        return;
    here->alpha = score;
    here->best_move = move;
    if (here->kind == NODE_PV) {
        variation *pv = &self->pv[here->ply];
        pv->moves[0] = move;
        memcpy(pv->moves + 1, reply, (size_t)reply_length * sizeof *reply);
        pv->length = reply_length + 1;
        if (here->ply == 0 && self->root)
            self->root->best_score = score;
    }
}

static bool is_worth_splitting(const worker *self, const node *here) {
    const search_tree *tree = self->tree;
    return here->depth >= tree->split_depth && self->may_split &&
           (tree->splitting != SPLIT_AMPLE ||
            here->depth >=
                min_int(self->root_depth / 2 + 1, tree->numbers.remote_split_ample_depth));
}

/* With ranks to spare, the brothers wait only where the eldest is likely to refute. */
static bool may_split_early(const worker *self, const node *here) {
    return self->tree->splitting == SPLIT_EARLY && here->kind != NODE_CUT &&
           here->alpha > -SCORE_EVAL_MAX &&
           here->beta - here->alpha < numbers(self)->early_window_max &&
           is_worth_splitting(self, here);
}

CPU_CLONES void tree_search_moves(worker *self, node *here) {
    search_tree *tree = self->tree;
    bool is_split = here->is_listed; /* a task: the eldest brother was searched by its lender */
    if (is_split)
        tree->helpers.open_split(self, here);
    for (brother next; !node_is_refuted(here) && next_brother(self, here, &next);) {
        if (!is_split && may_split_early(self, here)) {
            /* Moves may be pruned only by a node that will not then claim to be mated. */
            here->best_score = -SCORE_EVAL_MAX;
            here->is_early = is_split = true;
            tree->helpers.open_split(self, here);
        }
        uint64_t nodes_before = tree_effort(tree);
        int score = search_brother(self, here, next);
        if (self->unwinding)
            break;
        if (here->is_early)
            tree->helpers.finish_eldest(self, here);
        const variation *reply = &self->pv[here->ply + 1];
        tree_record(self, here, next.move, score, reply->moves, reply->length);
        uint64_t spent = tree_effort(tree) - nodes_before;
        here->late_nodes += is_late(self, here, next.number) ? spent : 0;
        if (here->ply == 0 && self->root)
            *root_choice_nodes(self->root, next.move) += spent;
        if (!is_split && is_worth_splitting(self, here) && !node_is_refuted(here)) {
            tree->helpers.open_split(self, here);
            is_split = true;
        }
    }
    if (is_split)
        tree->helpers.close_split(self, here);
}
