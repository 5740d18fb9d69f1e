#include "search/offload/lookahead.h"

#include "search/tree/tree.h"

/* Only the first node on a path that is small enough is offered: its answer covers all below it. */
static void mark(worker *self, node *here) {
    const lookahead_state *ahead = self->tree->cores.context;
    stack_entry *own = worker_stack(self, here->ply);
    bool is_small = here->kind != NODE_PV && here->depth <= self->tree->job_depth &&
                    here->depth >= numbers(self)->lookahead_min_depth;
    here->is_offered = is_small && !own[-1].is_covered && !ahead->is_paused;
    here->nodes_before = self->tree->counters.host_nodes;
    own->is_covered = own[-1].is_covered || here->is_offered;
}

/* -1 if the cores have no room, or already have this position. */
static int find_place(const lookahead_state *ahead, uint64_t key) {
    if (ahead->ledger->in_flight + ahead->unsent_count >= accel_capacity(ahead->ledger->cores))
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
    lookahead_state *ahead = self->tree->cores.context;
    const search_numbers *tuned = numbers(self);
    int place = find_place(ahead, here->pos->key);
    if (place < 0 || score_is_decisive(score) || score_is_decisive(here->beta) ||
        !tree_cores_may_have(self->tree, here->pos))
        return;
    accel_job *job = &ahead->jobs[place];
    job_describe(ahead->ledger, self, here, job);
    job->tag = (uint16_t)place;
    job->depth = min_int(here->depth + tuned->lookahead_plies, ACCEL_DEPTH_MAX);
    job->node_budget = (uint32_t)tuned->lookahead_node_budget;
    if (here->best_move)
        job->first_move = here->best_move;
    /* The window will have moved by the time that the answer is used, so ask for a little more. */
    job->beta = here->beta +
                clamp_int(score - here->beta, -tuned->lookahead_margin, tuned->lookahead_margin);
    ahead->keys[place] = here->pos->key;
    /* A core prunes more than the host, and evaluates less well. */
    ahead->entries[place] =
        (hash_entry){.eval = here->raw_eval,
                     .depth = max_int(job->depth - tuned->core_depth_discount, 0),
                     .was_pv = here->was_pv};
    ahead->unsent[ahead->unsent_count++] = (uint8_t)place;
}

static void offer(worker *self, const node *here, int score) {
    const lookahead_state *ahead = self->tree->cores.context;
    if (self->tree->counters.host_nodes - here->nodes_before >= (uint64_t)ahead->least_nodes)
        make_job(self, here, score);
}

/* An entry that is only just deep enough will not serve the next iteration. */
static void renew(worker *self, node *here) {
    const lookahead_state *ahead = self->tree->cores.context;
    bool has_slow_link = ahead->least_nodes > numbers(self)->lookahead_min_nodes;
    if (here->stored.depth > here->depth ||
        here->depth <
            (has_slow_link ? self->tree->job_depth : numbers(self)->lookahead_renew_min_depth))
        return;
    here->was_pv = here->stored.was_pv;
    here->raw_eval = here->stored.eval;
    if (here->raw_eval != SCORE_NONE)
        here->static_eval = tree_correct_eval(self, here->pos, here->ply, here->raw_eval);
    make_job(self, here, here->stored.score);
}

void lookahead_begin(lookahead_state *ahead, search_tree *tree, job_ledger *ledger) {
    const search_numbers *tuned = &tree->numbers;
    ahead->tree = tree;
    ahead->ledger = ledger;
    ahead->is_paused = false;
    /* A slow link carries few jobs, so those should be the large ones. */
    int link_nodes =
        (int)(accel_job_interval_ns(ledger->cores) / tuned->lookahead_link_ns_per_node);
    ahead->least_nodes = max_int(tuned->lookahead_min_nodes, link_nodes);
    tree->offloading = CORES_AHEAD;
    tree->job_depth =
        link_nodes > tuned->lookahead_min_nodes ? JOB_DEPTH_MAX : tuned->lookahead_job_depth;
    tree->cores =
        (core_calls){.context = ahead, .enter = mark, .searched = offer, .settled = renew};
}

void lookahead_submit(lookahead_state *ahead) {
    for (int i = 0; i < ahead->unsent_count; i++) {
        int place = ahead->unsent[i];
        if (!job_submit(ahead->ledger, &ahead->jobs[place]))
            ahead->keys[place] = 0;
    }
    ahead->unsent_count = 0;
}

void lookahead_take_result(lookahead_state *ahead, const accel_result *result) {
    int place = result->tag;
    const accel_job *job = &ahead->jobs[place];
    ahead->keys[place] = 0;
    if (!job_was_answered(job, result))
        return;
    hash_entry entry = ahead->entries[place];
    entry.move = result->move;
    entry.score = result->score;
    entry.bound = result->score >= job->beta ? BOUND_LOWER : BOUND_UPPER;
    tree_store(ahead->tree, job->pos.key, 0, &entry, FOUND_HERE);
}

void lookahead_cancel_all(lookahead_state *ahead) {
    while (ahead->unsent_count > 0)
        ahead->keys[ahead->unsent[--ahead->unsent_count]] = 0;
    for (int place = 0; place < LOOKAHEAD_JOBS_MAX; place++)
        if (ahead->keys[place])
            accel_cancel(ahead->ledger->cores, (uint16_t)place);
}
