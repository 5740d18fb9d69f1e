#include "search/offload/ahead.h"

#include <string.h>

#include "base/clock.h"
#include "search/tree/tree.h"

enum {
    WINDOW_NODES = 1024,
    EXTRA_DEPTH_MAX = 12,
    ENTRY_DEPTH_MIN = 4,
    SAMPLES_PER_GIFT = 32,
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
        .generation = (uint8_t)ahead->lanes.generation,
        .is_lower_bound = entry->bound != BOUND_UPPER};
}

/* A long search has learned most of what there is, and samples less often. */
static void sample(worker *self, const position *pos, int host_cp) {
    search_tree *tree = self->tree;
    ahead_state *ahead = tree->cores.context;
    job_ledger *ledger = ahead->lanes.ledger;
    tree->evals_to_sample =
        tree->numbers.residual_period * clamp_int(ahead->line_depth / 2 - 5, 1, 4);
    residuals_learn(&ahead->residuals, pos, host_cp, core_eval(accel_weights(ledger->cores), pos),
                    tree->numbers.residual_rate_permille);
    ahead->samples_ungiven++;
    ledger->chores += CHORE_SAMPLE;
}

void ahead_begin(ahead_state *ahead, search_tree *tree, job_ledger *ledger, core_share share) {
    lane_set *lanes = &ahead->lanes;
    lanes->tree = tree;
    lanes->ledger = ledger;
    lanes->residuals = &ahead->residuals;
    lanes->share = share;
    lanes->generation = (lanes->generation + 1) % CORE_GENERATIONS;
    lanes->node_count = 0;
    ahead->has_line = false;
    ahead->link_free_ns = 0;
    ahead->outbox_count = 0;
    tree->offloading = CORES_AHEAD;
    tree->job_depth = tree->numbers.lane_min_depth;
    tree->cores = (core_calls){.context = ahead, .stored = note_entry, .evaluated = sample};
}

void ahead_forget(ahead_state *ahead) {
    memset(&ahead->residuals, 0, sizeof ahead->residuals);
    ahead->jobs = ahead->reports = ahead->given = (throttle){0};
    ahead->lanes.generation = ahead->samples_ungiven = 0;
    ahead->lanes.usual_cycles = 0;
}

static void open_window(ahead_state *ahead, int64_t now_ns) {
    ahead->jobs.count = ahead->reports.count = ahead->given.count = 0;
    ahead->window_start_nodes = ahead->lanes.tree->counters.host_nodes;
    ahead->window_start_ns = now_ns;
}

static void regulate(throttle *self, int64_t for_host, int64_t for_link) {
    int64_t allowed = for_host < for_link ? for_host : for_link;
    int step = (self->count > allowed) - (self->count < allowed / 2);
    self->extra_depth = clamp_int(self->extra_depth + step, 0, EXTRA_DEPTH_MAX);
}

/* Deeper jobs and entries are fewer, so a slow host or link is given only those. */
static void keep_to_means(ahead_state *ahead, int64_t now_ns) {
    search_tree *tree = ahead->lanes.tree;
    const search_numbers *tuned = &tree->numbers;
    int64_t nodes = (int64_t)(tree->counters.host_nodes - ahead->window_start_nodes);
    if (nodes >= WINDOW_NODES) {
        int64_t link_jobs = (now_ns - ahead->window_start_ns) /
                            (accel_job_interval_ns(ahead->lanes.ledger->cores) + 1);
        link_jobs = accel_job_interval_ns(ahead->lanes.ledger->cores) ? link_jobs : INT32_MAX;
        regulate(&ahead->jobs, nodes / tuned->nodes_per_job, link_jobs * JOBS_LINK_PERCENT / 100);
        regulate(&ahead->reports, nodes / tuned->nodes_per_entry,
                 link_jobs * ENTRIES_PER_JOB * REPORTS_LINK_PERCENT / 100);
        regulate(&ahead->given, nodes / tuned->nodes_per_entry,
                 link_jobs * ENTRIES_PER_JOB * GIVEN_LINK_PERCENT / 100);
        open_window(ahead, now_ns);
    }
    int discount = tuned->core_depth_discount;
    int useful = max_int(ahead->line_depth - tuned->report_plies, 1) + discount;
    ahead->lanes.least_job_depth = tuned->least_job_depth + ahead->jobs.extra_depth;
    ahead->lanes.least_report_depth = useful + ahead->reports.extra_depth;
    tree->core_entry_depth =
        max_int(ahead->line_depth - tuned->given_plies, ENTRY_DEPTH_MIN) + ahead->given.extra_depth;
}

static void take_line(ahead_state *ahead, int64_t now_ns) {
    search_tree *tree = ahead->lanes.tree;
    if (!ahead->has_line) {
        residuals_move_root(&ahead->residuals, &tree->line.root,
                            tree->numbers.residual_fade_percent);
        tree->evals_to_sample = tree->use.residuals ? 1 : UINT64_MAX;
        open_window(ahead, now_ns);
    }
    ahead->has_line = true;
    ahead->line_depth = tree->line.depth;
    tree->line_is_for_cores = false;
    lanes_follow(&ahead->lanes, &tree->line);
}

static void give_advice(ahead_state *ahead) {
    job_ledger *ledger = ahead->lanes.ledger;
    for (int i = 0; i < ahead->outbox_count; i++)
        accel_give_entry(ledger->cores, &ahead->outbox[i]);
    ahead->given.count += ahead->outbox_count;
    ledger->chores += (uint64_t)ahead->outbox_count * CHORE_FRAME;
    ahead->outbox_count = 0;
    int thrift = accel_job_interval_ns(ledger->cores) > SLOW_LINK_JOB_NS ? SLOW_LINK_THRIFT : 1;
    if (ahead->samples_ungiven >= SAMPLES_PER_GIFT * thrift * thrift) {
        ahead->samples_ungiven = 0;
        int looked = residuals_give(&ahead->residuals, ledger->cores, 2 * thrift);
        ledger->chores += CHORE_FRAME + (uint64_t)looked / RESIDUALS_PER_CHORE;
    }
}

void ahead_feed(ahead_state *ahead, int64_t now_ns) {
    lane_set *lanes = &ahead->lanes;
    if (lanes->tree->line_is_for_cores)
        take_line(ahead, now_ns);
    for (core_entry entry; accel_take_entry(lanes->ledger->cores, &entry); ahead->reports.count++)
        if (entry.generation == lanes->generation)
            lanes_store(lanes, &entry);
    if (!ahead->has_line)
        return;
    keep_to_means(ahead, now_ns);
    int64_t job_ns = accel_job_interval_ns(lanes->ledger->cores);
    ahead->link_free_ns = ahead->link_free_ns > now_ns ? ahead->link_free_ns : now_ns;
    int64_t room = job_ns ? (now_ns + LINK_BACKLOG_NS - ahead->link_free_ns) / job_ns : INT32_MAX;
    int before = lanes->wanted_count;
    if (room <= 0) {
        ahead->outbox_count = 0;
        return;
    }
    if (ahead->outbox_count > room)
        ahead->outbox_count = (int)room;
    ahead->link_free_ns += job_ns * ahead->outbox_count / ENTRIES_PER_JOB;
    give_advice(ahead);
    lanes_fill(lanes, room);
    ahead->link_free_ns += job_ns * (lanes->wanted_count - before);
    ahead->jobs.count += lanes->wanted_count - before;
}
