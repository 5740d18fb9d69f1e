#include "search/lookahead.h"

#include "search/tree.h"

void lookahead_begin(searcher *rank) {
    const search_resources *shared = &rank->shared;
    const search_techniques *use = &shared->settings.use;
    rank->looks_ahead =
        shared->cores && use->lookahead && use->hash_cutoffs && use->core_selectivity;
    rank->ahead.is_paused = false;
    rank->job_depth = WAITING_JOB_DEPTH;
    if (rank->looks_ahead) {
        /* A slow link carries few jobs, so those should be the large ones. */
        int link_nodes = (int)(accel_job_interval_ns(shared->cores) / LOOKAHEAD_LINK_NS_PER_NODE);
        rank->ahead.least_nodes = max_int(LOOKAHEAD_MIN_NODES, link_nodes);
        rank->job_depth = link_nodes > LOOKAHEAD_MIN_NODES ? JOB_DEPTH_MAX : LOOKAHEAD_JOB_DEPTH;
    }
    if (shared->settings.job_depth)
        rank->job_depth = shared->settings.job_depth;
}

/* -1 if the cores have no room, or already have this position. */
static int find_place(const searcher *rank, uint64_t key) {
    const lookahead_state *ahead = &rank->ahead;
    if (rank->jobs_in_flight + ahead->unsent_count >= accel_capacity(rank->shared.cores))
        return -1;
    int place = -1;
    for (int i = LOOKAHEAD_JOBS_MAX - 1; i >= 0; i--) {
        if (ahead->keys[i] == key)
            return -1;
        place = ahead->keys[i] ? place : i;
    }
    return place;
}

static void make_job(worker *self, const node *here, int score) {
    lookahead_state *ahead = &self->rank->ahead;
    int place = find_place(self->rank, here->pos->key);
    if (place < 0 || score_is_mate(score) || score_is_mate(here->beta) ||
        rank_has_table(self->rank, here->pos) || abs(score) > SCORE_EVAL_MAX)
        return;
    accel_job *job = &ahead->jobs[place];
    tree_describe_job(self, here, job);
    job->tag = (uint16_t)(WORKERS_MAX + place);
    job->depth = min_int(here->depth + LOOKAHEAD_PLIES, ACCEL_DEPTH_MAX);
    job->node_budget = LOOKAHEAD_NODE_BUDGET;
    if (here->best_move)
        job->first_move = here->best_move;
    /* The window will have moved by the time that the answer is used, so ask for a little more. */
    job->beta = here->beta + clamp_int(score - here->beta, -LOOKAHEAD_MARGIN, LOOKAHEAD_MARGIN);
    ahead->keys[place] = here->pos->key;
    ahead->entries[place] = (hash_entry){
        .eval = here->raw_eval, .depth = job->depth - CORE_DEPTH_DISCOUNT, .was_pv = here->was_pv};
    ahead->unsent[ahead->unsent_count++] = (uint8_t)place;
}

void lookahead_offer(worker *self, const node *here, int score) {
    const searcher *rank = self->rank;
    if (rank->counters.host_nodes - here->nodes_before >= (uint64_t)rank->ahead.least_nodes)
        make_job(self, here, score);
}

/* An entry that is only just deep enough will not serve the next iteration. */
void lookahead_renew(worker *self, node *here) {
    bool has_slow_link = self->rank->ahead.least_nodes > LOOKAHEAD_MIN_NODES;
    if (here->stored.depth > here->depth ||
        here->depth < (has_slow_link ? self->rank->job_depth : LOOKAHEAD_RENEW_MIN_DEPTH))
        return;
    here->was_pv = here->stored.was_pv;
    here->raw_eval = here->stored.eval;
    if (here->raw_eval != SCORE_NONE)
        here->static_eval = tree_correct_eval(self, here->pos, here->ply, here->raw_eval);
    make_job(self, here, here->stored.score);
}

void lookahead_submit(searcher *rank) {
    lookahead_state *ahead = &rank->ahead;
    for (int i = 0; i < ahead->unsent_count; i++) {
        int place = ahead->unsent[i];
        if (!rank->peers.search_over && accel_submit(rank->shared.cores, &ahead->jobs[place]))
            rank->jobs_in_flight++;
        else
            ahead->keys[place] = 0;
    }
    ahead->unsent_count = 0;
}

void lookahead_take_result(searcher *rank, const accel_result *result) {
    lookahead_state *ahead = &rank->ahead;
    int place = result->tag - WORKERS_MAX;
    const accel_job *job = &ahead->jobs[place];
    ahead->keys[place] = 0;
    if (result->outcome != ACCEL_DONE ||
        (result->move && !movegen_is_legal(&job->pos, result->move)))
        return;
    hash_entry entry = ahead->entries[place];
    entry.move = result->move;
    entry.score = result->score;
    entry.bound = result->score >= job->beta ? BOUND_LOWER : BOUND_UPPER;
    hash_table_store(&rank->shared.table, job->pos.key, 0, &entry);
}

void lookahead_cancel_all(searcher *rank) {
    for (int place = 0; place < LOOKAHEAD_JOBS_MAX; place++)
        if (rank->ahead.keys[place])
            accel_cancel(rank->shared.cores, (uint16_t)(WORKERS_MAX + place));
}
