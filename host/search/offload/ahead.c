#include "search/offload/ahead.h"

#include <limits.h>
#include <string.h>

#include "base/clock.h"
#include "search/tree/tree.h"

enum {
    WINDOW_NODES = 1024,
    PACE_WINDOWS = 16,
    EXTRA_DEPTH_MAX = 12,
    ENTRY_DEPTH_MIN = 4,
    ENTRY_BATCH = 64,
    /* The first iterations are over before a ballot has anything to say. */
    BONUS_DEPTH_MIN = 5,
    BONUS_MAX_CP = 200,
    CLEAR_LEAD_CP = 15,
    /* A slow host evaluates so few positions that at first it samples more of them. */
    ZEAL = 2,
    ZEAL_NODES = 1500,
    LANES_THRIFT = 6, /* and one that is quick enough for lanes, fewer */
    SAMPLES_PER_GIFT = 16,
    RESIDUALS_PER_CHORE = 16,
    /* How many of each fill a link for as long as one job does; and the share that each may have.
     */
    ENTRIES_PER_JOB = 4,
    JOBS_LINK_PERCENT = 50,
    REPORTS_LINK_PERCENT = 50,
    GIVEN_LINK_PERCENT = 15,
    /* A link that takes longer than this for a job gets fewer residuals. */
    SLOW_LINK_JOB_NS = 50000,
    SLOW_LINK_THRIFT = 4,
    /* A cancel waits behind all that the link has yet to carry, and the end of a search for that.
     */
    LINK_BACKLOG_NS = NS_PER_MS,
};

static void note_entry(worker *self, const position *pos, const hash_entry *entry) {
    ahead_state *ahead = self->tree->cores.context;
    if (ahead->outbox_count == AHEAD_OUTBOX_MAX || score_is_decisive(entry->score))
        return;
    ahead->outbox[ahead->outbox_count++] = (core_entry){
        .key = pos->key,
        .move = entry->move,
        .score = (int16_t)entry->score,
        .depth = (uint8_t)min_int(entry->depth + numbers(self)->host_depth_bonus, ACCEL_DEPTH_MAX),
        .side = pos->side,
        .mover = (uint8_t)(entry->move ? piece_type(pos->board[move_from(entry->move)]) : NO_TYPE),
        .generation = (uint8_t)ahead->plan.generation,
        .is_lower_bound = entry->bound != BOUND_UPPER};
}

/* A long search has learned most of what there is, and samples less often. */
static void sample(worker *self, const position *pos, int host_cp) {
    search_tree *tree = self->tree;
    ahead_state *ahead = tree->cores.context;
    job_ledger *ledger = ahead->plan.ledger;
    int period = tree->numbers.residual_period * clamp_int(ahead->line_depth / 2 - 5, 1, 4) *
                 (ahead->is_voting ? 1 : LANES_THRIFT);
    bool is_zealous = ahead->is_voting && tree->counters.host_nodes < ZEAL_NODES;
    tree->evals_to_sample = is_zealous ? max_int(period / ZEAL, 1) : period;
    residuals_learn(&ahead->plan.residuals, pos, host_cp,
                    core_eval(accel_weights(ledger->cores), pos));
    ahead->samples_ungiven++;
    ledger->chores += CHORE_SAMPLE;
}

static const node_verdicts *verdicts(worker *self, const position *pos) {
    ahead_state *ahead = self->tree->cores.context;
    watched_node *here = ahead->is_voting ? NULL : watch_list_find(&ahead->lanes.watched, pos->key);
    return here && job_plan_allows(&ahead->plan, pos) ? &here->verdicts : NULL;
}

static sweep_verdict look_up(worker *self, const node *here) {
    ahead_state *ahead = self->tree->cores.context;
    return sweeps_look_up(&ahead->sweeps, here);
}

static void sweep(worker *self, const node *here) {
    ahead_state *ahead = self->tree->cores.context;
    sweeps_order(&ahead->sweeps, self, here);
}

/* What the cores' word counts for against the host's, by how much each has searched. */
static int trust_percent(const search_tree *tree) {
    uint64_t even_turns =
        (tree->counters.host_nodes + 1) * (uint64_t)tree->numbers.ballot_even_turns;
    return (int)(100 * tree->counters.core_cycles / even_turns);
}

static int bonus(worker *self, chess_move move) {
    const ahead_state *ahead = self->tree->cores.context;
    if (!ahead->is_voting || self->root_depth < BONUS_DEPTH_MIN || !self->root->first_move)
        return 0;
    ahead->plan.ledger->chores += CHORE_VERDICT;
    int64_t lead_cp = ballot_compare(&ahead->votes, move, self->root->first_move);
    return clamp_int((int)(lead_cp * trust_percent(self->tree) / 100), -BONUS_MAX_CP, BONUS_MAX_CP);
}

/* Bonuses have already weighed a small lead, so a vote is not worth its search for that. */
static core_vote vote(worker *self, chess_move best, int score) {
    const ahead_state *ahead = self->tree->cores.context;
    if (!ahead->is_voting)
        return lanes_vote(&ahead->lanes, best, score);
    ballot_count count = ballot_tally(&ahead->votes, self->root, best);
    int64_t margin_cp = (int64_t)count.lead_cp * trust_percent(self->tree) / 100;
    return (core_vote){count.winner,
                       margin_cp < numbers(self)->ballot_least_margin ? 0 : (int)margin_cp,
                       count.winner == best && count.lead_cp >= CLEAR_LEAD_CP};
}

void ahead_begin(ahead_state *ahead, search_tree *tree, job_ledger *ledger, core_share share,
                 bool has_root) {
    job_plan *plan = ahead->lanes.plan = ahead->votes.plan = &ahead->plan;
    plan->tree = tree;
    plan->ledger = ledger;
    plan->generation = (plan->generation + 1) % CORE_GENERATIONS;
    lanes_begin(&ahead->lanes, share);
    sweeps_begin(&ahead->sweeps, plan);
    ahead->may_vote = has_root && tree->use.ballot;
    ahead->has_line = false;
    ahead->link_free_ns = 0;
    ahead->outbox_count = 0;
    tree->offloading = CORES_AHEAD;
    tree->settled_moves = 0;
    tree->job_depth = tree->numbers.lane_min_depth;
    tree->cores = (core_calls){.context = ahead,
                               .stored = note_entry,
                               .evaluated = sample,
                               .verdicts = verdicts,
                               .look_up = look_up,
                               .sweep = sweep,
                               .bonus = bonus,
                               .vote = vote};
}

void ahead_forget(ahead_state *ahead) {
    memset(&ahead->plan.residuals, 0, sizeof ahead->plan.residuals);
    ahead->jobs = ahead->reports = ahead->given = (throttle){0};
    ahead->plan.generation = ahead->samples_ungiven = 0;
    lanes_forget(&ahead->lanes);
    sweeps_forget(&ahead->sweeps);
    ahead->node_ns = 0;
    ahead->is_voting = false;
}

static void open_window(ahead_state *ahead, int64_t now_ns) {
    ahead->jobs.count = ahead->reports.count = ahead->given.count = 0;
    ahead->window_start_nodes = ahead->plan.tree->counters.host_nodes;
    ahead->window_start_ns = now_ns;
}

static void regulate(throttle *self, int64_t for_host, int64_t for_link) {
    int64_t allowed = for_host < for_link ? for_host : for_link;
    int step = (self->count > allowed) - (self->count < allowed / 2);
    self->extra_depth = clamp_int(self->extra_depth + step, 0, EXTRA_DEPTH_MAX);
}

/* No single window counts for much, since the system may have paused the process in it. Cores that
 * run on this processor are never quick beside it. */
static void time_host(ahead_state *ahead, int64_t node_ns, bool has_link) {
    int64_t slow_ns = ahead->plan.tree->numbers.ballot_node_ns;
    node_ns = !has_link ? 0 : node_ns < 2 * slow_ns ? node_ns : 2 * slow_ns;
    ahead->node_ns += (node_ns - ahead->node_ns) / (ahead->node_ns ? PACE_WINDOWS : 1);
}

/* A change throws work away, so a ballot goes on until the host is clearly quick enough. In a long
 * search the probes run out of depth, and the host gets deep enough to use lanes. */
static void choose_way(ahead_state *ahead) {
    search_tree *tree = ahead->plan.tree;
    int64_t least_ns = tree->numbers.ballot_node_ns * (ahead->is_voting ? 2 : 3) / 3;
    bool votes = ahead->may_vote && ahead->node_ns >= least_ns &&
                 tree->counters.host_nodes < (uint64_t)tree->numbers.ballot_max_nodes;
    if (votes == ahead->is_voting)
        return;
    ahead_cancel_jobs(ahead);
    ahead->is_voting = votes;
    tree->line_is_for_cores |= ahead->has_line;
}

/* Deeper jobs and entries are fewer, so a slow host or link is given only those. */
static void keep_to_means(ahead_state *ahead, int64_t now_ns, int64_t job_ns) {
    search_tree *tree = ahead->plan.tree;
    const search_numbers *tuned = &tree->numbers;
    int64_t nodes = (int64_t)(tree->counters.host_nodes - ahead->window_start_nodes);
    if (nodes >= WINDOW_NODES) {
        int64_t window_ns = now_ns - ahead->window_start_ns;
        int64_t link_jobs = job_ns ? window_ns / (job_ns + 1) : INT32_MAX;
        regulate(&ahead->jobs, nodes / tuned->nodes_per_job, link_jobs * JOBS_LINK_PERCENT / 100);
        regulate(&ahead->reports, nodes / tuned->nodes_per_entry,
                 link_jobs * ENTRIES_PER_JOB * REPORTS_LINK_PERCENT / 100);
        regulate(&ahead->given, nodes / tuned->nodes_per_entry,
                 link_jobs * ENTRIES_PER_JOB * GIVEN_LINK_PERCENT / 100);
        time_host(ahead, window_ns / nodes, job_ns > 0);
        open_window(ahead, now_ns);
    }
    int discount = tuned->core_depth_discount;
    int useful = max_int(ahead->line_depth - tuned->report_plies, 1) + discount;
    int given = max_int(ahead->line_depth - tuned->given_plies, ENTRY_DEPTH_MIN);
    ahead->plan.least_job_depth = tuned->least_job_depth + ahead->jobs.extra_depth;
    ahead->plan.least_report_depth = useful + ahead->reports.extra_depth;
    ahead->sweeps.report_plies = tuned->sweep_report_plies - ahead->reports.extra_depth;
    tree->sweep_depth = ahead->is_voting ? INT_MAX : tree->job_depth + ahead->jobs.extra_depth;
    tree->core_entry_depth = ahead->is_voting ? INT_MAX : given + ahead->given.extra_depth;
}

static void take_line(ahead_state *ahead, int64_t now_ns) {
    job_plan *plan = &ahead->plan;
    search_tree *tree = plan->tree;
    if (!ahead->has_line) {
        job_plan_take_root(plan, &tree->line);
        tree->evals_to_sample = tree->use.residuals ? 1 : UINT64_MAX;
        open_window(ahead, now_ns);
    }
    ahead->has_line = true;
    ahead->line_depth = tree->line.depth;
    tree->line_is_for_cores = false;
    if (ahead->is_voting)
        ballot_follow(&ahead->votes, &tree->line);
    else
        lanes_follow(&ahead->lanes, &tree->line);
}

/* In batches, so that the memory fetches their buckets all at once. */
static void take_entries(ahead_state *ahead) {
    core_entry batch[ENTRY_BATCH];
    for (int count = ENTRY_BATCH; count == ENTRY_BATCH; ahead->reports.count += count) {
        for (count = 0;
             count < ENTRY_BATCH && accel_take_entry(ahead->plan.ledger->cores, &batch[count]);
             count++)
            prefetch(hash_table_bucket(&ahead->plan.tree->table, batch[count].key));
        for (int i = 0; i < count; i++)
            if (batch[i].generation == ahead->plan.generation)
                lanes_store(&ahead->lanes, &batch[i]);
    }
}

static void give_advice(ahead_state *ahead, int64_t job_ns) {
    job_ledger *ledger = ahead->plan.ledger;
    for (int i = 0; i < ahead->outbox_count; i++)
        accel_give_entry(ledger->cores, &ahead->outbox[i]);
    ahead->given.count += ahead->outbox_count;
    ledger->chores += (uint64_t)ahead->outbox_count * CHORE_FRAME;
    ahead->outbox_count = 0;
    int thrift = job_ns > SLOW_LINK_JOB_NS ? SLOW_LINK_THRIFT : 1;
    if (ahead->samples_ungiven >= SAMPLES_PER_GIFT * thrift * thrift) {
        ahead->samples_ungiven = 0;
        int looked = residuals_give(&ahead->plan.residuals, ledger->cores, 2 * thrift);
        ledger->chores += CHORE_FRAME + (uint64_t)looked / RESIDUALS_PER_CHORE;
    }
}

void ahead_take_result(ahead_state *ahead, const accel_result *result) {
    if (result->tag >= BALLOT_FIRST_TAG)
        ballot_take_result(&ahead->votes, result);
    else if (result->tag >= SWEEP_FIRST_TAG)
        sweeps_take_result(&ahead->sweeps, result);
    else
        lanes_take_result(&ahead->lanes, result);
}

void ahead_cancel_jobs(ahead_state *ahead) {
    lanes_follow(&ahead->lanes, NULL);
    sweeps_cancel(&ahead->sweeps);
    ballot_follow(&ahead->votes, NULL);
}

void ahead_feed(ahead_state *ahead, int64_t now_ns) {
    job_ledger *ledger = ahead->plan.ledger;
    ledger->chores += (uint64_t)ahead->plan.tree->settled_moves * CHORE_SETTLED;
    ahead->plan.tree->settled_moves = 0;
    choose_way(ahead);
    if (ahead->plan.tree->line_is_for_cores)
        take_line(ahead, now_ns);
    take_entries(ahead);
    if (!ahead->has_line)
        return;
    int64_t job_ns = accel_job_interval_ns(ledger->cores);
    keep_to_means(ahead, now_ns, job_ns);
    ahead->link_free_ns = ahead->link_free_ns > now_ns ? ahead->link_free_ns : now_ns;
    int room = job_ns ? (int)((now_ns + LINK_BACKLOG_NS - ahead->link_free_ns) / job_ns) : INT_MAX;
    ahead->outbox_count = min_int(ahead->outbox_count, max_int(room, 0));
    if (room <= 0)
        return;
    ahead->link_free_ns += job_ns * ahead->outbox_count / ENTRIES_PER_JOB;
    give_advice(ahead, job_ns);
    int before = ledger->in_flight;
    if (ahead->is_voting) {
        ballot_fill(&ahead->votes, room);
    } else {
        lanes_fill(&ahead->lanes, room);
        sweeps_fill(&ahead->sweeps, room - (ledger->in_flight - before));
    }
    ahead->link_free_ns += job_ns * (ledger->in_flight - before);
    ahead->jobs.count += ledger->in_flight - before;
}
