/* The root: iterative deepening, aspiration windows, several lines, and when to stop. */
#include <string.h>

#include "knowledge/kbnk.h"
#include "knowledge/syzygy.h"
#include "search/scouting.h"
#include "search/tree.h"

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
};

typedef struct {
    int depth;
    int score;
    score_bound bound;
    variation pv;
} line;

typedef struct {
    int move_count;
    chess_move moves[MOVES_MAX]; /* all that the search may choose from */
    int line_count;
    line lines[MOVES_MAX];
    search_progress progress;
    int scores[DEPTH_MAX + 1];
    uint64_t best_move_nodes;
    int mate_ruled_out;   /* in this many moves */
    uint64_t proof_nodes; /* that the last proof took */
} deepening;

/* Inside the tree, one return to a position is scored as a draw. A position from before the root
 * must have stood twice already, or the opponent could simply play something else. */
static void set_up_path(worker *self, const game_state *game) {
    memset(self->frames, 0, sizeof self->frames);
    for (int ply = -FRAMES_BEFORE; ply < 0; ply++)
        *worker_frame(self, ply) = (frame){.static_eval = SCORE_NONE, .arrival = NO_ARRIVAL};
    int plies = min_int(min_int(game->history_length, game->pos.rule50), REPETITION_PLIES);
    for (int back = 1; back <= plies; back++) {
        uint64_t key = game->history[game->history_length - back];
        int times = 0;
        for (int i = 0; i < game->history_length; i++)
            times += game->history[i] == key;
        *worker_key(self, -back) = times >= 2 ? key : 0;
    }
    *worker_key(self, 0) = game->pos.key;
    worker_frame(self, 0)->reversible_plies = (uint8_t)plies;
    self->no_pass_before_ply = 0;
}

static void list_root_moves(const root_state *root, deepening *state) {
    chess_move legal[MOVES_MAX];
    int count = movegen_all(&root->game->pos, legal);
    state->move_count = 0;
    for (int i = 0; i < count; i++)
        if (move_is_among(legal[i], root->limits->moves, root->limits->move_count))
            state->moves[state->move_count++] = legal[i];
    if (state->move_count == 0) {
        memcpy(state->moves, legal, (size_t)count * sizeof legal[0]);
        state->move_count = count;
    }
}

/* Short of time, the table grows over several moves, and the evaluation leads until then. */
static void consult_kbnk(worker *self, deepening *state) {
    const searcher *rank = self->rank;
    const root_state *root = &rank->root;
    while (!kbnk_keep_best(&root->game->pos, state->moves, &state->move_count) &&
           !root->stop_requested && rank->now_ns - root->start_ns < root->budget.target_ns / 2 &&
           kbnk_grow())
        worker_suspend(self, WORKER_READY);
}

/* With distances, every move that is left makes progress, and the search only picks a natural one.
 * Looking further positions up would make it give pieces away to reach a smaller table. */
static void consult_tables(worker *self, deepening *state) {
    root_state *root = &self->rank->root;
    syzygy_verdict verdict = {0};
    if (rank_has_table(self->rank, &root->game->pos) && self->rank->shared.settings.multi_pv == 1)
        verdict = syzygy_keep_best(root->game, state->moves, &state->move_count);
    if (!verdict.is_known && kbnk_covers(&root->game->pos) && techniques(self)->mate_proofs &&
        self->rank->shared.settings.multi_pv == 1)
        consult_kbnk(self, state);
    self->probed_men = verdict.makes_progress ? 0 : self->rank->shared.table_men;
    self->rank->counters.table_hits += verdict.is_known;
    root->result->is_from_tables = verdict.is_known;
    root->table_outcome = verdict.outcome;
}

static int shown_score(const root_state *root, int score) {
    return root->result->is_from_tables && !score_is_mate(score)
               ? root->table_outcome * SCORE_TABLE_WIN
               : score;
}

/* Leaves the root the moves that no better line has taken, and picks the one to try first. */
static void offer_moves(root_state *root, const deepening *state, int index,
                        const chess_move *last_order) {
    chess_move taken[MOVES_MAX];
    for (int i = 0; i < index; i++)
        taken[i] = state->lines[i].pv.moves[0];
    root->move_count = 0;
    for (int i = 0; i < state->move_count; i++)
        if (!move_is_among(state->moves[i], taken, index))
            root->moves[root->move_count++] = state->moves[i];
    root->first_move = MOVE_NONE;
    for (int i = index; i >= 0; i--)
        if (!move_is_among(last_order[i], taken, index))
            root->first_move = last_order[i];
}

static search_report describe(const searcher *rank, const line *found, int index) {
    return (search_report){
        .line_number = index + 1,
        .depth = found->depth,
        .score = shown_score(&rank->root, found->score),
        .bound = found->bound,
        .pv = found->pv,
        .counters = rank_total_counters(rank),
        .elapsed_ns = rank->now_ns - rank->root.start_ns,
        .hash_permille = hash_table_permille(&rank->shared.table),
    };
}

static void report(const searcher *rank, const line *found, int index) {
    const search_listener *listener = &rank->root.listener;
    if (listener->report) {
        search_report news = describe(rank, found, index);
        listener->report(listener->context, &news);
    }
}

static int search_window(worker *self, deepening *state, int depth, int alpha, int beta) {
    root_state *root = &self->rank->root;
    uint64_t nodes_before = rank_total_nodes(self->rank);
    root->nodes_after_first_move = nodes_before;
    self->rank->counters.host_nodes++;
    int score = tree_search(self, &root->game->pos, 0, depth, alpha, beta, NODE_PV, MOVE_NONE);
    state->best_move_nodes += root->nodes_after_first_move - nodes_before;
    return score;
}

/* Searches one line in a window around its last score, and widens the window until it fits. */
static void search_line(worker *self, deepening *state, int index, int depth) {
    root_state *root = &self->rank->root;
    line *found = &state->lines[index];
    bool aspires = techniques(self)->aspiration && depth >= ASPIRATION_MIN_DEPTH;
    int width = aspires ? techniques(self)->margins[ASPIRATION_WINDOW] : 2 * SCORE_INFINITE;
    int alpha = max_int(found->score - width, -SCORE_INFINITE);
    int beta = min_int(found->score + width, SCORE_INFINITE);
    for (int fail_highs = 0;;) {
        /* A move that keeps failing high is good enough to confirm with less depth. */
        int spared = techniques(self)->late_move_reductions ? min_int(fail_highs, 3) : 0;
        int score = search_window(self, state, max_int(depth - spared, 1), alpha, beta);
        /* A search that was cut off may still have proved a better move. */
        if (self->pv[0].length > 0 && (!self->unwinding || found->bound == BOUND_NONE ||
                                       self->pv[0].moves[0] != found->pv.moves[0])) {
            bool is_exact = root->best_score < beta && !self->unwinding;
            *found =
                (line){depth, root->best_score, is_exact ? BOUND_EXACT : BOUND_LOWER, self->pv[0]};
            root->first_move = found->pv.moves[0];
        }
        if (self->unwinding || (score > alpha && score < beta))
            return;
        if (self->rank->now_ns - root->start_ns > REPORT_BOUNDS_AFTER_NS && state->line_count == 1)
            report(self->rank,
                   &(line){depth, score, score >= beta ? BOUND_LOWER : BOUND_UPPER, found->pv}, 0);

        width = width > WINDOW_MAX ? 2 * SCORE_INFINITE : width + width / 2;
        if (score <= alpha) {
            beta = (alpha + beta + 1) / 2;
            alpha = max_int(score - width, -SCORE_INFINITE);
            fail_highs = 0;
        } else {
            beta = min_int(score + width, SCORE_INFINITE);
            fail_highs += !score_is_mate(score);
        }
    }
}

/* Returns how many lines were finished. Those are sorted. */
static int search_lines(worker *self, deepening *state, int depth) {
    chess_move last_order[MOVES_MAX];
    for (int i = 0; i < state->line_count; i++)
        last_order[i] = state->lines[i].pv.moves[0];
    self->root_depth = depth;
    scouting_announce(self, depth, state->lines[0].score);
    for (int index = 0; index < state->line_count; index++) {
        offer_moves(&self->rank->root, state, index, last_order);
        search_line(self, state, index, depth);
        if (self->unwinding)
            return index;
        self->rank->root.has_move = true;
        for (line *at = &state->lines[index]; at > state->lines && at->score > at[-1].score; at--) {
            line lower = at[-1];
            at[-1] = *at;
            *at = lower;
        }
    }
    return state->line_count;
}

static void note_progress(const searcher *rank, deepening *state, int depth, chess_move last_best) {
    const line *best = &state->lines[0];
    search_progress *progress = &state->progress;
    state->scores[depth] = best->score;
    progress->stable_iterations =
        best->pv.moves[0] == last_best ? progress->stable_iterations + 1 : 0;
    progress->score_drop_cp =
        state->scores[max_int(depth - SCORE_TREND_ITERATIONS, 1)] - best->score;
    progress->best_move_share = (double)state->best_move_nodes / (double)rank_total_nodes(rank);
}

static bool proof_is_due(const searcher *rank, const deepening *state, int depth) {
    const search_limits *limits = rank->root.limits;
    int moves = state->mate_ruled_out + 1;
    int plies = 2 * moves - 1;
    if (!rank->shared.settings.use.mate_proofs || state->line_count > 1 || depth < plies ||
        moves > max_int(PROOF_MOVES_MAX, limits->mate_moves) ||
        state->lines[0].score >= SCORE_MATE - plies)
        return false;
    bool nothing_to_wait_for =
        depth == limits->depth || limits->mate_moves || state->lines[0].score >= SCORE_MATE_MIN;
    /* A fixed time is how problems are set, and there the answer matters more than a ply. */
    int patience = limits->mate_moves || limits->movetime_ms ? 1 : PROOF_PATIENCE;
    return (nothing_to_wait_for && moves <= PROOF_MOVES_MAX) ||
           rank_total_nodes(rank) >= state->proof_nodes * PROOF_GROWTH * patience;
}

/* True if the shortest mate is now the best line, and so there is no more to search for. */
static bool prove_mates(worker *self, deepening *state, int depth) {
    while (proof_is_due(self->rank, state, depth) && !self->unwinding) {
        int moves = state->mate_ruled_out + 1;
        uint64_t nodes_before = rank_total_nodes(self->rank);
        variation pv;
        if (tree_prove_mate(self, state->moves, state->move_count, moves, &pv)) {
            state->lines[0] = (line){depth, SCORE_MATE - (2 * moves - 1), BOUND_EXACT, pv};
            return true;
        }
        state->mate_ruled_out = moves;
        state->proof_nodes = rank_total_nodes(self->rank) - nodes_before + state->move_count;
    }
    return false;
}

static bool has_enough(searcher *rank, const deepening *state, int depth) {
    root_state *root = &rank->root;
    int score = state->lines[0].score;
    int mate_moves = root->limits->mate_moves;
    if (mate_moves && ((score >= SCORE_MATE_MIN && score_mate_moves(score) <= mate_moves) ||
                       state->mate_ruled_out >= mate_moves ||
                       depth >= mate_moves * MATE_DEPTH_PER_MOVE + MATE_DEPTH_SLACK))
        return true;
    if (!root->limits->has_clock)
        return false;
    bool mate_is_settled =
        score_is_mate(score) && depth >= 2 * (SCORE_MATE - abs(score)) + MATE_DEPTH_SLACK;
    int64_t spent_ns = rank->now_ns - root->start_ns;
    int64_t allowance_ns = time_budget_allowance_ns(&root->budget, &state->progress);
    bool enough = mate_is_settled || (state->move_count == 1 && depth >= FORCED_MOVE_DEPTH) ||
                  spent_ns >= allowance_ns;
    rank->ahead.is_paused =
        !root->pondering && spent_ns >= allowance_ns / 100 * LOOKAHEAD_PAUSE_PERCENT;
    root->stop_at_ponder_hit = enough;
    return enough && !root->pondering;
}

void tree_deepen(worker *self) {
    searcher *rank = self->rank;
    root_state *root = &rank->root;
    deepening state;
    state.progress = (search_progress){0};
    state.best_move_nodes = state.proof_nodes = 0;
    state.mate_ruled_out = 0;
    set_up_path(self, root->game);
    list_root_moves(root, &state);
    consult_tables(self, &state);
    state.line_count = min_int(rank->shared.settings.multi_pv, state.move_count);
    state.lines[0] =
        (line){.score = root->game->pos.checkers ? -SCORE_MATE : SCORE_DRAW, .bound = BOUND_EXACT};
    for (int i = 0; i < state.line_count; i++)
        state.lines[i] = (line){.bound = BOUND_NONE, .pv = {1, {state.moves[i]}}};

    int last_depth = root->limits->depth > 0 ? min_int(root->limits->depth, DEPTH_MAX) : DEPTH_MAX;
    for (int depth = 1; depth <= last_depth && state.move_count > 0 && !self->unwinding; depth++) {
        chess_move last_best = state.lines[0].pv.moves[0];
        int finished = search_lines(self, &state, depth);
        bool is_proved = prove_mates(self, &state, depth);
        worker_suspend(self, WORKER_READY); /* for a fresh time */
        for (int i = 0; i < finished; i++)
            report(rank, &state.lines[i], i);
        if (finished < state.line_count || is_proved)
            break;
        note_progress(rank, &state, depth, last_best);
        if (has_enough(rank, &state, depth))
            break;
    }
    root->result->best = describe(rank, &state.lines[0], 0);
}
