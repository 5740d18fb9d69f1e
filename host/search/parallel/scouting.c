#include "search/parallel/scouting.h"

#include "search/parallel/split.h"
#include "search/tree/tree.h"

enum { WINDOW_MAX = 1000 };

void scouting_announce(scouting_state *state, worker *self, const position *pos, int score) {
    const search_techniques *use = techniques(self);
    if (state->pool->ranks == 1 || !use->scouting || !use->hash_cutoffs ||
        (self->root_depth < numbers(self)->scouting_min_depth && !self->tree->has_neighbours) ||
        self->tree->offloading == CORES_AWAITED)
        return;
    node root;
    node_begin(&root, pos, 0, self->root_depth, NODE_PV);
    root.alpha = root.beta = root.best_score = score;
    root.no_pass_before_ply = 0;
    task_describe(self, &root, &state->root);
    state->is_unsent = true;
}

static void search_deeper(worker *self, const task *root) {
    int score = root->best_score;
    for (int width = 2 * numbers(self)->aspiration_window; width < WINDOW_MAX && !self->unwinding;
         width *= 2) {
        int alpha = max_int(score - width, -SCORE_INFINITE);
        int beta = min_int(score + width, SCORE_INFINITE);
        score = tree_search(self, &root->pos, 0, self->root_depth, alpha, beta, NODE_PV, MOVE_NONE);
        if (score > alpha && score < beta)
            return;
    }
}

static void scout(pooled_worker *own, void *context) {
    scouting_state *state = context;
    worker *self = &own->search;
    int lead = (self->tree->has_neighbours ? 0 : numbers(self)->scouting_lead) +
               (own->pool->rank - 1) % numbers(self)->scouting_leads;
    self->root = &state->choice;
    for (int depth = 0; !own->pool->is_over;) {
        depth = min_int(max_int(depth + 1, state->root.depth + lead), DEPTH_MAX);
        self->unwinding = false;
        own->work = state->root;
        task_enter(self, &own->work);
        self->root_depth = depth;
        hash_entry stored;
        tree_probe(self, &own->work.pos, 0, &stored);
        state->choice.move_count = movegen_all(&own->work.pos, state->choice.moves);
        state->choice.first_move = stored.move;
        search_deeper(self, &own->work);
        pool_end_turn(self);
    }
    state->scout = NULL;
}

void scouting_hear(scouting_state *state, const task *root) {
    worker_pool *pool = state->pool;
    state->root = *root;
    if (state->scout && state->scout->search.root_depth < root->depth) {
        split_unwind(state->scout, UNWIND_ALL);
    } else if (!state->scout && pool->tree->offloading != CORES_AWAITED) {
        state->scout = pool_find_free(pool);
        if (state->scout)
            pool_start(state->scout, ROLE_SCOUT, scout, state);
    }
}
