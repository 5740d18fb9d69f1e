#include "search/scouting.h"

#include "search/split.h"
#include "search/tree.h"

enum { WINDOW_MAX = 1000 };

void scouting_announce(worker *self, int depth, int score) {
    searcher *rank = self->rank;
    const search_techniques *use = techniques(self);
    if (!rank->shared.peers || !use->scouting || !use->hash_cutoffs || depth < SCOUTING_MIN_DEPTH ||
        (rank->shared.cores && !rank->looks_ahead))
        return;
    node root;
    node_begin(&root, &rank->root.game->pos, 0, depth, NODE_PV);
    root.alpha = root.beta = root.best_score = score;
    root.no_pass_before_ply = 0;
    split_describe(self, &root, &rank->scouting.root);
    rank->scouting.is_unsent = true;
}

void scouting_hear(searcher *rank, const task *root) {
    scouting_state *state = &rank->scouting;
    state->root = *root;
    if (state->scout && state->scout->root_depth < root->depth) {
        split_unwind(state->scout, UNWIND_ALL);
    } else if (!state->scout && rank->worker_count + 1 < WORKERS_MAX &&
               (!rank->shared.cores || rank->looks_ahead)) {
        state->scout = worker_find_free(rank);
        if (state->scout)
            split_assign(state->scout, NO_LENDER, root);
    }
}

static void search_deeper(worker *self, int depth) {
    const task *root = &self->work;
    int score = root->best_score;
    for (int width = 2 * techniques(self)->margins[ASPIRATION_WINDOW];
         width < WINDOW_MAX && !self->unwinding; width *= 2) {
        int alpha = max_int(score - width, -SCORE_INFINITE);
        int beta = min_int(score + width, SCORE_INFINITE);
        score = tree_search(self, &root->pos, 0, depth, alpha, beta, NODE_PV, MOVE_NONE);
        if (score > alpha && score < beta)
            return;
    }
}

void scouting_run(worker *self) {
    searcher *rank = self->rank;
    self->root_depth = 0;
    while (!rank->peers.search_over) {
        int lead = SCOUTING_LEAD + (rank_number(rank) - 1) % SCOUTING_LEADS;
        int depth =
            min_int(max_int(self->root_depth + 1, rank->scouting.root.depth + lead), DEPTH_MAX);
        self->unwinding = false;
        self->work = rank->scouting.root;
        split_enter_task(self);
        self->root_depth = depth;
        hash_entry stored;
        tree_probe(self, &self->work.pos, 0, &stored);
        rank->root.move_count = movegen_all(&self->work.pos, rank->root.moves);
        rank->root.first_move = stored.move;
        search_deeper(self, depth);
        worker_suspend(self, WORKER_READY);
    }
    rank->scouting.scout = NULL;
}
