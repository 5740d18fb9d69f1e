#include "search/root/deepen.h"

#include "base/clock.h"
#include "chess/movegen.h"
#include "search/root/root_moves.h"
#include "search/tree/tree.h"

enum {
    /* A GUI need not see every failed window of a quick search. */
    REPORT_BOUNDS_AFTER_NS = 2 * NS_PER_SECOND,
    SCORE_TREND_ITERATIONS = 3,
    /* Reductions can hide a mate well past its length. */
    MATE_DEPTH_PER_MOVE = 4,
    MATE_DEPTH_SLACK = 10,
    /* A proof waits until the search has spent many times what the proof is expected to. */
    PROOF_MOVES_MAX = 3,
    PROOF_GROWTH = 16,
    PROOF_PATIENCE = 40,
    FORCED_MOVE_DEPTH = 4,
    WINDOW_MAX = 1000,
    VOTE_NODES = 600,
};

typedef struct {
    int depth;
    int score;
    score_bound bound;
    variation pv;
} line;

typedef struct {
    worker *self;
    root_state *root;
    root_moves allowed;
    root_choice choice; /* for the line that is being searched */
    int line_count;
    line lines[MOVES_MAX];
    search_progress progress;
    int scores[DEPTH_MAX + 1];
    int mate_ruled_out;   /* in this many moves */
    uint64_t proof_nodes; /* that the last proof took */
} deepening;

static int shown_score(const deepening *state, const line *found) {
    if (!state->root->result->is_from_tables)
        return found->score;
    int outcome = root_moves_find(&state->allowed, found->pv.moves[0])->outcome;
    return found->score * outcome >= SCORE_MATE_MIN ? found->score : outcome * SCORE_TABLE_WIN;
}

static search_report describe(const deepening *state, const line *found, int index) {
    return (search_report){
        .line_number = index + 1,
        .depth = found->depth,
        .score = shown_score(state, found),
        .bound = found->bound,
        .pv = found->pv,
        .counters = root_total_counters(state->root),
        .elapsed_ns = root_elapsed_ns(state->root),
        .hash_permille = hash_table_permille(&state->self->tree->table),
    };
}

static void report(const deepening *state, const line *found, int index) {
    const search_listener *listener = &state->root->listener;
    if (listener->report) {
        search_report news = describe(state, found, index);
        listener->report(listener->context, &news);
    }
}

/* Leaves the root the moves that no better line has taken. */
static void offer_moves(deepening *state, int index) {
    chess_move taken[MOVES_MAX];
    for (int i = 0; i < index; i++)
        taken[i] = state->lines[i].pv.moves[0];
    root_moves_offer(&state->allowed, taken, index, &state->choice);
}

static void pick_first_move(root_choice *choice, const chess_move *last_order, int index) {
    choice->first_move = MOVE_NONE;
    for (int i = index; i >= 0; i--)
        if (move_is_among(last_order[i], choice->moves, choice->move_count))
            choice->first_move = last_order[i];
}

/* Searches one line in a window around its last score, and widens the window until it fits. */
static void search_line(deepening *state, int index, int depth) {
    worker *self = state->self;
    line *found = &state->lines[index];
    bool aspires = techniques(self)->aspiration && depth >= numbers(self)->aspiration_min_depth;
    int width = aspires ? numbers(self)->aspiration_window : 2 * SCORE_INFINITE;
    int alpha = max_int(found->score - width, -SCORE_INFINITE);
    int beta = min_int(found->score + width, SCORE_INFINITE);
    for (int fail_highs = 0;;) {
        /* A move that keeps failing high is good enough to confirm with less depth. */
        int spared = techniques(self)->late_move_reductions ? min_int(fail_highs, 3) : 0;
        if (index == 0)
            worker_announce_line(self, &state->root->game->pos, depth,
                                 clamp_int(found->score, alpha + 1, beta - 1), &found->pv);
        worker_count_node(self);
        int score = tree_search(self, &state->root->game->pos, 0, max_int(depth - spared, 1), alpha,
                                beta, NODE_PV, MOVE_NONE);
        /* A search that was cut off may still have proved a better move. */
        if (self->pv[0].length > 0 && (!self->unwinding || found->bound == BOUND_NONE ||
                                       self->pv[0].moves[0] != found->pv.moves[0])) {
            int best = state->choice.best_score;
            bool is_exact = best < beta && !self->unwinding;
            if (state->choice.takes_bonuses)
                best =
                    tree_add_bonus(best, -*root_choice_bonus(&state->choice, self->pv[0].moves[0]));
            *found = (line){depth, best, is_exact ? BOUND_EXACT : BOUND_LOWER, self->pv[0]};
            state->choice.first_move = found->pv.moves[0];
        }
        if (self->unwinding || (score > alpha && score < beta))
            return;
        if (root_elapsed_ns(state->root) > REPORT_BOUNDS_AFTER_NS && state->line_count == 1)
            report(state,
                   &(line){depth, score, score >= beta ? BOUND_LOWER : BOUND_UPPER, found->pv}, 0);

        width = width > WINDOW_MAX ? 2 * SCORE_INFINITE : width + width / 2;
        if (score <= alpha) {
            beta = (alpha + beta + 1) / 2;
            alpha = max_int(score - width, -SCORE_INFINITE);
            fail_highs = 0;
        } else {
            beta = min_int(score + width, SCORE_INFINITE);
            fail_highs += !score_is_decisive(score);
        }
    }
}

static bool is_better(const deepening *state, const line *one, const line *other) {
    return one->score > other->score &&
           root_moves_find(&state->allowed, one->pv.moves[0])->merit >=
               root_moves_find(&state->allowed, other->pv.moves[0])->merit;
}

/* Returns how many lines were finished. Those are sorted. */
static int search_lines(deepening *state, int depth) {
    chess_move last_order[MOVES_MAX];
    for (int i = 0; i < state->line_count; i++)
        last_order[i] = state->lines[i].pv.moves[0];
    for (int index = 0; index < state->line_count; index++) {
        offer_moves(state, index);
        pick_first_move(&state->choice, last_order, index);
        search_line(state, index, depth);
        if (state->self->unwinding)
            return index;
        state->root->has_move = true;
        for (line *at = &state->lines[index]; at > state->lines && is_better(state, at, at - 1);
             at--) {
            line lower = at[-1];
            at[-1] = *at;
            *at = lower;
        }
    }
    return state->line_count;
}

static core_vote ask_cores(deepening *state) {
    worker *self = state->self;
    const line *best = &state->lines[0];
    bool is_open = self->tree->offloading == CORES_AHEAD && state->line_count == 1 &&
                   best->bound != BOUND_NONE && !score_is_decisive(best->score);
    return is_open ? self->tree->cores.vote(self, best->pv.moves[0], best->score) : (core_vote){0};
}

/* The cores' move is played only if the host's own search finds it good enough. That search has a
 * few nodes even after a stop, as most of what the cores know may be newer than any bonus. */
static void hold_vote(deepening *state) {
    worker *self = state->self;
    line *best = &state->lines[0];
    core_vote vote = ask_cores(state);
    if (vote.move == MOVE_NONE || vote.move == best->pv.moves[0] || vote.margin_cp <= 0)
        return;
    int depth = max_int(best->depth - 1 - self->unwinding, 1);
    state->root->reprieve_nodes = self->tree->counters.host_nodes + VOTE_NODES;
    self->unwinding = false;
    state->choice.move_count = 1;
    state->choice.moves[0] = state->choice.first_move = vote.move;
    int alpha = max_int(best->score - vote.margin_cp, -SCORE_EVAL_MAX - 1);
    worker_count_node(self);
    int score =
        tree_search(self, &state->root->game->pos, 0, depth, alpha, alpha + 1, NODE_PV, MOVE_NONE);
    /* The host may not see the point, but the move is played as being no worse than its own. */
    if (!self->unwinding && score > alpha) {
        *best = (line){best->depth, max_int(score, best->score), BOUND_LOWER, self->pv[0]};
        report(state, best, 0);
    }
}

static void note_progress(deepening *state, int depth, chess_move last_best) {
    const line *best = &state->lines[0];
    search_progress *progress = &state->progress;
    core_vote vote = ask_cores(state);
    progress->cores = vote.is_sure                                  ? CORES_SURE
                      : vote.move && vote.move != best->pv.moves[0] ? CORES_OPPOSED
                                                                    : CORES_UNDECIDED;
    state->scores[depth] = best->score;
    progress->stable_iterations =
        best->pv.moves[0] == last_best ? progress->stable_iterations + 1 : 0;
    progress->score_drop_cp =
        state->scores[max_int(depth - SCORE_TREND_ITERATIONS, 1)] - best->score;
    progress->best_move_share = (double)*root_choice_nodes(&state->choice, best->pv.moves[0]) /
                                (double)tree_effort(state->self->tree);
}

/* Cores that run ahead can do nothing for a proof, so their nodes do not pay for one. */
static uint64_t nodes_in_tree(const deepening *state) {
    search_counters total = root_total_counters(state->root);
    return state->self->tree->traces_line ? total.host_nodes : search_nodes(&total);
}

static bool proof_is_due(const deepening *state, int depth) {
    const search_limits *limits = state->root->limits;
    int moves = state->mate_ruled_out + 1;
    int plies = 2 * moves - 1;
    if (!techniques(state->self)->mate_proofs || state->line_count > 1 || depth < plies ||
        moves > max_int(PROOF_MOVES_MAX, limits->mate_moves) ||
        state->lines[0].score >= SCORE_MATE - plies)
        return false;
    bool nothing_to_wait_for =
        depth == limits->depth || limits->mate_moves || state->lines[0].score >= SCORE_MATE_MIN;
    /* A fixed time is how problems are set, and there the answer matters more than a ply. */
    int patience = limits->mate_moves || limits->movetime_ms ? 1 : PROOF_PATIENCE;
    return (nothing_to_wait_for && moves <= PROOF_MOVES_MAX) ||
           nodes_in_tree(state) >= state->proof_nodes * PROOF_GROWTH * patience;
}

/* True if the shortest mate is now the best line, and so there is no more to search for. Only a
 * search for a mate asks whether the mover is the one who is mated. */
static bool prove_mates(deepening *state, int depth) {
    worker *self = state->self;
    const position *pos = &state->root->game->pos;
    while (proof_is_due(state, depth) && !self->unwinding) {
        int moves = state->mate_ruled_out + 1;
        uint64_t nodes_before = nodes_in_tree(state);
        variation pv;
        int score = SCORE_NONE;
        if (tree_prove_mate(self, pos, moves, &pv))
            score = SCORE_MATE - (2 * moves - 1);
        else if (state->root->limits->mate_moves && tree_prove_mated(self, pos, moves, &pv))
            score = 2 * moves - SCORE_MATE;
        if (score != SCORE_NONE) {
            state->lines[0] = (line){depth, score, BOUND_EXACT, pv};
            return true;
        }
        state->mate_ruled_out = moves;
        state->proof_nodes = nodes_in_tree(state) - nodes_before + state->choice.move_count;
    }
    return false;
}

static bool has_settled_mate(const deepening *state, int depth) {
    int score = state->lines[0].score;
    int mate_moves = state->root->limits->mate_moves;
    return mate_moves && ((score_is_mate(score) && abs(score_mate_moves(score)) <= mate_moves) ||
                          state->mate_ruled_out >= mate_moves ||
                          depth >= mate_moves * MATE_DEPTH_PER_MOVE + MATE_DEPTH_SLACK);
}

static bool has_used_its_time(const deepening *state, int depth) {
    root_state *root = state->root;
    const search_numbers *tuned = numbers(state->self);
    int score = state->lines[0].score;
    if (!root->limits->has_clock)
        return false;
    bool mate_is_settled =
        score_is_mate(score) && depth >= 2 * (SCORE_MATE - abs(score)) + MATE_DEPTH_SLACK;
    bool is_forced = state->line_count == 1 && state->choice.move_count == 1;
    int64_t spent_ns = root_elapsed_ns(root);
    int64_t allowance_ns = time_budget_allowance_ns(&root->budget, &state->progress, tuned);
    bool enough =
        mate_is_settled || (is_forced && depth >= FORCED_MOVE_DEPTH) || spent_ns >= allowance_ns;
    root->stop_at_ponder_hit = enough;
    return enough && !root->pondering;
}

/* Each line has a move before any search, and with no move the game is over. */
static void begin_lines(deepening *state) {
    const position *pos = &state->root->game->pos;
    state->line_count = min_int(state->root->multi_pv, state->allowed.count);
    state->lines[0] =
        (line){.score = pos->checkers ? -SCORE_MATE : SCORE_DRAW, .bound = BOUND_EXACT};
    for (int i = 0; i < state->line_count; i++) {
        offer_moves(state, i);
        state->lines[i] = (line){.bound = BOUND_NONE, .pv = {1, {state->choice.moves[0]}}};
    }
    for (int i = 0; i < state->allowed.count; i++)
        *root_choice_nodes(&state->choice, state->allowed.moves[i].move) = 0;
}

/* A move that has only failed high has no line after it, but pondering needs a reply. */
static void add_reply(const worker *self, position pos, variation *pv) {
    if (pv->length != 1)
        return;
    position_advance(&pos, pv->moves[0]);
    hash_entry entry;
    hash_table_probe(&self->tree->table, pos.key, 1, &entry);
    if (entry.move != MOVE_NONE && movegen_is_legal(&pos, entry.move))
        pv->moves[pv->length++] = entry.move;
}

void deepen(worker *self, root_state *root, scouting_state *scouting, kbnk_table **kbnk) {
    deepening state; /* mostly arrays that need no clearing */
    state.self = self;
    state.root = root;
    state.progress = (search_progress){0};
    state.proof_nodes = 0;
    state.mate_ruled_out = 0;
    self->root = &state.choice;
    worker_enter_game(self, root->game);
    root_moves_list(self, root, kbnk, &state.allowed);
    begin_lines(&state);
    state.choice.takes_bonuses = self->tree->offloading == CORES_AHEAD && state.line_count == 1;

    int last_depth = root->limits->depth > 0 ? min_int(root->limits->depth, DEPTH_MAX) : DEPTH_MAX;
    for (int depth = 1; depth <= last_depth && state.line_count > 0 && !self->unwinding; depth++) {
        chess_move last_best = state.lines[0].pv.moves[0];
        self->root_depth = depth;
        scouting_announce(scouting, self, &root->game->pos, state.lines[0].score);
        int finished = search_lines(&state, depth);
        uint64_t nodes_before = self->tree->counters.host_nodes;
        bool is_proved = prove_mates(&state, depth);
        self->tree->counters.proof_nodes += self->tree->counters.host_nodes - nodes_before;
        pool_end_turn(self); /* for a fresh time, and the cores' last word */
        for (int i = 0; i < finished; i++)
            report(&state, &state.lines[i], i);
        if (finished < state.line_count || is_proved)
            break;
        note_progress(&state, depth, last_best);
        if (has_settled_mate(&state, depth) || has_used_its_time(&state, depth))
            break;
    }
    hold_vote(&state);
    line *played = &state.lines[0];
    if (played->bound == BOUND_LOWER)
        add_reply(self, root->game->pos, &played->pv);
    root->result->best = describe(&state, played, 0);
    self->root = NULL;
}
