/* The steps of the tree search, which call each other. All run on a worker.
 * Scores are fail-soft, and mean nothing if the worker is unwinding. */
#pragma once
#include "search/tree/worker.h"

/* node.c: `excluded` is MOVE_NONE but in the test for a singular move. */
int tree_search(worker *self, const position *pos, int ply, int depth, int alpha, int beta,
                node_kind kind, chess_move excluded);

/* quiescence.c */
int tree_quiesce(worker *self, const position *pos, int ply, int alpha, int beta);

/* selectivity.c: ways to settle a node before its move loop. Each gives its score, or SCORE_NONE.
 */
int tree_prune_by_eval(worker *self, const node *here);
int tree_prune_by_search(worker *self, node *here);
int tree_test_singular(worker *self, node *here);

/* mate_proof.c: whether one of the root's moves forces mate in `mate_moves`, given that none does
 * in fewer; and whether all of them are mated in as many. If so they write the line. */
bool tree_prove_mate(worker *self, const position *pos, int mate_moves, variation *pv);
bool tree_prove_mated(worker *self, const position *pos, int mate_moves, variation *pv);

/* brothers.c: the move loop. The scheduler, too, calls the second and third, for a suspended
 * worker. */
void tree_search_moves(worker *self, node *here);
bool tree_next_brother(worker *self, node *here, brother *next);
void tree_record(worker *self, node *here, chess_move move, int score, const chess_move *reply,
                 int reply_length);
/* Searches a move only for what that leaves in the hash table. */
void tree_rehearse(worker *self, const node *here, brother chosen);

/* The null-window search of a child, as its parent sees it: is it above `alpha`? */
static inline int tree_null_window(worker *self, const position *next, int ply, int depth,
                                   int alpha, node_kind kind) {
    return -tree_search(self, next, ply + 1, depth, -alpha - 1, -alpha, kind, MOVE_NONE);
}

/* A mate or a table's verdict stands as it is. */
static inline int tree_add_bonus(int score, int bonus) {
    return abs(score) > SCORE_EVAL_MAX ? score
                                       : clamp_int(score + bonus, -SCORE_EVAL_MAX, SCORE_EVAL_MAX);
}

static inline bool tree_is_drawn_as_it_stands(const position *pos) {
    if (pos->rule50 >= 100)
        return !pos->checkers || movegen_count(pos) > 0;
    return !pos->by_type[PAWN] && position_is_dead(pos);
}

/* A position stands at `ply`, or would, and may repeat any of the `reversible_plies` before it. */
static inline bool tree_repeats(worker *self, uint64_t key, int ply, int reversible_plies) {
    const uint64_t *keys = worker_key(self, ply);
    for (int back = 4; back <= reversible_plies; back += 2)
        if (keys[-back] == key)
            return true;
    return false;
}

static inline bool tree_is_drawn(worker *self, const position *pos, int ply) {
    return tree_repeats(self, pos->key, ply, worker_stack(self, ply)->reversible_plies) ||
           tree_is_drawn_as_it_stands(pos);
}

/* A position's key does not say how near the fifty-move rule is. */
static inline bool tree_may_ask_cores(const worker *self, const position *pos) {
    return self->tree->offloading == CORES_AHEAD &&
           pos->rule50 < numbers(self)->hash_cutoff_max_rule50;
}

/* A root may be allowed only some of its moves, as for the second of several lines. */
static inline bool tree_has_all_moves(const worker *self, const node *here) {
    return here->ply > 0 || self->root->move_count == movegen_count(here->pos);
}

/* A second line's alpha is lower for good, and a verdict's slack would hide its best move. */
static inline bool tree_may_sweep(const worker *self, const node *here) {
    return here->depth >= self->tree->sweep_depth && !here->pos->checkers &&
           tree_may_ask_cores(self, here->pos) && tree_has_all_moves(self, here);
}

/* Whether `move` goes to the square where the last one went. A pass went nowhere. */
static inline bool tree_recaptures(worker *self, int ply, chess_move move) {
    const stack_entry *last = worker_stack(self, ply - 1);
    return last->move != MOVE_NONE && move_to(move) == move_to(last->move);
}

/* Names the two moves that led to `ply`. */
static inline unsigned tree_sequence(worker *self, int ply) {
    const stack_entry *here = worker_stack(self, ply);
    return (unsigned)(here[-2].arrival * (ARRIVALS + 1) + here[-1].arrival);
}

static inline int tree_evaluate(worker *self, const position *pos, int ply) {
    const network *net = self->tree->net;
    bool by_network = net && network_covers(pos);
    int score = by_network ? network_evaluate(self->sums, net, pos, self->parents[ply], ply)
                           : eval_position(self->tree->eval, pos);
    assert(!by_network || self->tree->counters.host_nodes % 256 ||
           score == network_evaluate_afresh(net, pos));
    if (--self->tree->evals_to_sample == 0)
        self->tree->cores.evaluated(self, pos, score);
    return score;
}

static inline int tree_correct_eval(worker *self, const position *pos, int ply, int raw_eval) {
    int fade_plies = numbers(self)->rule50_fade_plies;
    int faded = raw_eval * (fade_plies - min_int(pos->rule50, 100)) / fade_plies;
    int correction = history_correction(&self->tree->history, pos, tree_sequence(self, ply)) /
                     numbers(self)->correction_units_per_cp;
    return clamp_int(faded + correction, -SCORE_EVAL_MAX, SCORE_EVAL_MAX);
}

/* Lazy evaluation: a guess from the parent's evaluation and the material taken. It is given only if
 * it lies safely below `low` or above `high`, or if nothing has moved; otherwise SCORE_NONE. */
static inline int tree_guess_eval(worker *self, int ply, int low, int high) {
    const stack_entry *last = worker_stack(self, ply - 1);
    if (last->static_eval == SCORE_NONE || !techniques(self)->lazy_evaluation)
        return SCORE_NONE;
    int guess = numbers(self)->guess_tempo - last->static_eval - last->gain;
    int margin = last->is_noisy ? numbers(self)->guess_margin_after_noisy
                                : numbers(self)->guess_margin_after_quiet;
    /* A man is often worth more than its exchange value, but seldom less. */
    bool is_safe = (guess + margin <= low) | (guess - margin - last->gain / 2 >= high);
    return is_safe || last->move == MOVE_NONE ? clamp_int(guess, -SCORE_EVAL_MAX, SCORE_EVAL_MAX)
                                              : SCORE_NONE;
}

static inline void tree_open_view(worker *self, const position *pos, int ply, history_view *view) {
    stack_entry *here = worker_stack(self, ply);
    const int earlier[CONTINUATIONS] = {here[-1].arrival, here[-2].arrival, here[-4].arrival};
    history_view_open(view, &self->tree->history, pos, earlier);
    here->attacked = view->attacked;
}

/* Looks the position up, and leaves out what the switches forbid the search to use. */
static inline void tree_probe(worker *self, const position *pos, int ply, hash_entry *stored) {
    hash_table_probe(&self->tree->table, pos->key, ply, stored);
    if (!techniques(self)->hash_cutoffs) {
        stored->bound = BOUND_NONE;
        stored->score = SCORE_NONE;
    }
    if (!techniques(self)->previous_best_first)
        stored->move = MOVE_NONE;
}

typedef enum { FOUND_HERE, FOUND_ELSEWHERE } entry_origin;

/* The one way into the hash table. A deep bound that this rank found goes to other hosts too, if
 * the outbox has room. */
static inline void tree_store(search_tree *tree, uint64_t key, int ply, const hash_entry *entry,
                              entry_origin origin) {
    assert(entry->bound == BOUND_NONE ? entry->score == SCORE_NONE
                                      : abs(entry->score) + ply <= SCORE_MATE);
    hash_table_store(&tree->table, key, ply, entry);
    hash_batch *outbox = &tree->outbox;
    if (entry->depth >= tree->outbox_depth && origin == FOUND_HERE &&
        outbox->count < HASH_BATCH_MAX)
        outbox->entries[outbox->count++] = hash_entry_to_sent(key, ply, entry);
}

/* The nodes spent on the moves that the host has searched. Cores that run ahead search others. */
static inline uint64_t tree_effort(const search_tree *tree) {
    return tree->offloading == CORES_AHEAD ? tree->counters.host_nodes
                                           : search_nodes(&tree->counters);
}

/* Cores know nothing of endgame tables, nor of castling in Chess960. */
static inline bool tree_cores_may_have(const search_tree *tree, const position *pos) {
    return (!tree->table_men || bb_count(position_occupied(pos)) > tree->table_men) &&
           !position_has_chess960_rights(pos);
}
