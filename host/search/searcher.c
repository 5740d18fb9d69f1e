/* A rank's scheduler. Between turns of its workers it reads the clock, talks to the other ranks and
 * keeps the cores fed; nothing else does. */
#include "search/searcher.h"

#include <limits.h>
#include <math.h>
#include <string.h>

#include "base/huge_pages.h"
#include "search/hash_exchange.h"
#include "search/lookahead.h"
#include "search/peers.h"
#include "search/split.h"

enum {
    /* A worker's turn, in nodes. Other ranks wait for the turn's end to be given work. */
    TURN_ALONE = 1024,
    TURN_WITH_CORES = 250,
    TURN_WITH_PEERS = 48,
    TURN_IN_CROWD = 32,
    LISTENER_PERIOD_NS = NS_PER_MS,
    PULSE_PERIOD_NS = 250 * NS_PER_MS,
    /* Work usually comes within microseconds, which is far less than the shortest sleep. */
    SPIN_NS = 400 * NS_PER_US,
    NAP_NS = 50 * NS_PER_US,
    /* No limit cuts the first iteration short of this, so that the move is not a blind one. */
    FIRST_MOVE_GRACE_NODES = 5000,
    /* On a counted clock: what the host spends on a job, a message, hash entries from another
     * host, and a look at whatever it waits for. */
    JOB_COST_NODES = 3,
    MESSAGE_COST_NODES = 1, /* at each end */
    ENTRIES_PER_NODE = 10,
    POLL_NS = 10 * NS_PER_US,
    RESULTS_PER_POLL = 128,
};

searcher *searcher_create(void) {
    searcher *rank = huge_pages_alloc(sizeof *rank);
    if (!rank || !worker_find_free(rank)) {
        searcher_destroy(rank);
        return NULL;
    }
    for (int depth = 1; depth < REDUCTION_TABLE_SIZE; depth++) {
        for (int number = 1; number < REDUCTION_TABLE_SIZE; number++) {
            double lateness = log(depth) * log(number);
            rank->reductions[false][depth][number] =
                (int16_t)(REDUCTION_QUIET_BASE + lateness * REDUCTION_QUIET_SCALE);
            rank->reductions[true][depth][number] =
                (int16_t)(REDUCTION_NOISY_BASE + lateness * REDUCTION_NOISY_SCALE);
        }
    }
    searcher_forget(rank);
    return rank;
}

void searcher_destroy(searcher *rank) {
    for (int i = 0; rank && i < rank->worker_count; i++)
        worker_destroy(rank->workers[i]);
    huge_pages_free(rank, sizeof *rank);
}

void searcher_forget(searcher *rank) {
    memset(&rank->history, 0, sizeof rank->history);
}

/* A scout does not count. */
static int count_workers(const searcher *rank, worker_state state) {
    int count = 0;
    for (int i = 0; i < rank->worker_count; i++)
        count += rank->workers[i]->state == state && rank->workers[i] != rank->scouting.scout;
    return count;
}

static void run_worker(searcher *rank, worker *chosen) {
    uint64_t turn = rank->is_crowd       ? TURN_IN_CROWD
                    : rank->shared.peers ? TURN_WITH_PEERS
                    : rank->looks_ahead  ? TURN_WITH_CORES
                                         : TURN_ALONE;
    const search_limits *limits = rank->root.limits;
    if (limits && limits->nodes > rank->counters.host_nodes &&
        limits->nodes - rank->counters.host_nodes < turn)
        turn = limits->nodes - rank->counters.host_nodes;
    rank->yield_at_nodes = rank->counters.host_nodes + turn;
    uint64_t nodes_before = rank->counters.host_nodes;
    coroutine_resume(chosen->routine);
    chosen->task_nodes += rank->counters.host_nodes - nodes_before;
    if (chosen->lender == NO_LENDER)
        rank->counters.scouted_nodes += rank->counters.host_nodes - nodes_before;
    if (chosen->state != WORKER_FINISHED)
        return;
    bool was_cancelled = chosen->unwinding;
    chosen->state = WORKER_FREE;
    chosen->unwinding = false;
    if (chosen->lender == NO_RANK)
        peers_end_search(rank);
    else if (chosen->lender != NO_LENDER && was_cancelled)
        rank->counters.cancelled_nodes += chosen->task_nodes;
    else if (chosen->lender != NO_LENDER)
        peers_answer(rank, chosen->lender, &chosen->answer);
}

/* Gives each worker that is ready one turn. Returns whether there was any. */
static bool run_workers(searcher *rank) {
    bool any = false;
    for (int i = 0; i < rank->worker_count; i++) {
        if (rank->workers[i]->state == WORKER_READY && rank->workers[i] != rank->scouting.scout) {
            run_worker(rank, rank->workers[i]);
            any = true;
        }
    }
    if (!any && rank->scouting.scout) {
        run_worker(rank, rank->scouting.scout);
        any = true;
    }
    for (loan recalled; split_take_recalled(rank, &recalled);)
        peers_cancel(rank, &recalled);
    return any;
}

static void submit_jobs(searcher *rank) {
    for (int i = 0; i < rank->worker_count; i++) {
        worker *sender = rank->workers[i];
        if (sender->state == WORKER_HAS_JOB && accel_submit(rank->shared.cores, &sender->job)) {
            sender->state = WORKER_AWAITS_JOB;
            rank->jobs_in_flight++;
        }
    }
    rank->counters.most_jobs_in_flight =
        max_int(rank->counters.most_jobs_in_flight, rank->jobs_in_flight);
}

static void collect_results(searcher *rank) {
    accel_result results[RESULTS_PER_POLL];
    int count = accel_poll(rank->shared.cores, results, RESULTS_PER_POLL);
    for (int i = 0; i < count; i++) {
        if (results[i].tag >= WORKERS_MAX) {
            lookahead_take_result(rank, &results[i]);
        } else {
            rank->workers[results[i].tag]->job_result = results[i];
            rank->workers[results[i].tag]->state = WORKER_READY;
        }
        rank->jobs_in_flight--;
        rank->counters.core_jobs += results[i].nodes > 0;
        rank->counters.core_nodes += results[i].nodes;
        rank->counters.core_cycles += results[i].cycles;
        if (results[i].nodes > 0 && (unsigned)results[i].slot < CORES_COUNTED * ACCEL_SLOTS)
            rank->counters.nodes_by_core[results[i].slot / ACCEL_SLOTS] += results[i].nodes;
    }
}

/* Starts one more worker on this rank's own split points, to have one more job in flight. */
static bool widen(searcher *rank) {
    int reserved = rank->peers.asked != NO_RANK;
    int spare = count_workers(rank, WORKER_FREE) + WORKERS_MAX - rank->worker_count - reserved;
    worker *taker = spare > 0 ? worker_find_free(rank) : NULL;
    task work;
    if (!taker || !split_lend(rank, rank_number(rank), &work))
        return false;
    split_assign(taker, rank_number(rank), &work);
    return true;
}

static void feed_cores(searcher *rank) {
    lookahead_submit(rank);
    submit_jobs(rank);
    if (rank->looks_ahead) {
        if (rank->jobs_in_flight > 0)
            collect_results(rank);
        return;
    }
    if (count_workers(rank, WORKER_READY) > 0)
        return;
    bool has_room = rank->jobs_in_flight < accel_capacity(rank->shared.cores);
    if (!(has_room && !rank->peers.search_over && widen(rank)) && rank->jobs_in_flight > 0)
        collect_results(rank);
}

static void hear_listener(searcher *rank) {
    root_state *root = &rank->root;
    if (!root->listener.poll || rank->now_ns < root->next_poll_ns)
        return;
    root->next_poll_ns = rank->now_ns + LISTENER_PERIOD_NS;
    search_signal signal = root->listener.poll(root->listener.context);
    if (signal == SEARCH_PONDER_HIT && root->pondering) {
        root->pondering = false;
        root->clock_start_ns = rank->now_ns;
        root->stop_requested |= root->stop_at_ponder_hit;
    }
    root->stop_requested |= signal == SEARCH_STOP;
}

static void send_pulse(searcher *rank) {
    root_state *root = &rank->root;
    if (!root->listener.pulse || rank->now_ns - root->last_pulse_ns < PULSE_PERIOD_NS)
        return;
    root->last_pulse_ns = rank->now_ns;
    root->result->by_rank[0] = rank->counters;
    root->listener.pulse(root->listener.context, root->result->by_rank, root->result->ranks,
                         rank->now_ns - root->start_ns);
}

static void enforce_limits(searcher *rank) {
    root_state *root = &rank->root;
    hear_listener(rank);
    send_pulse(rank);
    uint64_t nodes = rank_total_nodes(rank);
    bool out_of_time =
        !root->pondering && rank->now_ns - root->clock_start_ns >= root->budget.maximum_ns;
    bool out_of_nodes = root->limits->nodes && nodes >= root->limits->nodes;
    if ((root->stop_requested || out_of_time || out_of_nodes) &&
        (root->has_move || nodes >= FIRST_MOVE_GRACE_NODES))
        split_unwind(rank->workers[0], UNWIND_ALL);
}

/* True once no worker is left and, on rank 0, no other rank. */
static bool wind_down(searcher *rank) {
    int busy = 0;
    for (int i = 0; i < rank->worker_count; i++) {
        if (rank->workers[i]->state != WORKER_FREE) {
            split_unwind(rank->workers[i], UNWIND_ALL);
            busy++;
        }
    }
    if (rank->jobs_in_flight > 0)
        lookahead_cancel_all(rank);
    return busy == 0 && rank->jobs_in_flight == 0 && rank->ahead.unsent_count == 0 &&
           (!rank->root.result || rank->peers.farewells == rank->root.result->ranks - 1);
}

static bool has_work(const searcher *rank) {
    return (rank->jobs_in_flight > 0 && !rank->looks_ahead) ||
           count_workers(rank, WORKER_READY) > 0;
}

/* Runs the workers, unless cores that need this processor have enough to do. On a counted clock it
 * charges for their work, or for a moment of waiting. */
static bool run_turns(searcher *rank) {
    if (rank->looks_ahead && !rank->workers[0]->unwinding && !rank->peers.search_over &&
        accel_wants_processor(rank->shared.cores))
        return true;
    bool any = run_workers(rank);
    int node_ns = rank->shared.settings.node_ns;
    if (node_ns) {
        uint64_t work = rank->counters.host_nodes + rank->jobs_made * JOB_COST_NODES +
                        (rank->counters.messages + rank->messages_received) * MESSAGE_COST_NODES +
                        rank->entries_received / ENTRIES_PER_NODE;
        clock_sleep_ns(rank->shared.clock,
                       (int64_t)(work - rank->work_charged) * node_ns + (any ? 0 : POLL_NS));
        rank->work_charged = work;
    }
    return any;
}

static void schedule(searcher *rank) {
    const time_source *clock = rank->shared.clock;
    int64_t last_busy_ns = rank->now_ns;
    while (!(rank->peers.search_over && wind_down(rank))) {
        bool busy = run_turns(rank);
        int64_t turn_ns = clock_now_ns(clock) - rank->now_ns;
        *(busy ? &rank->counters.busy_ns : &rank->counters.idle_ns) += turn_ns;
        rank->now_ns += turn_ns;
        if (rank->root.result && !rank->peers.search_over)
            enforce_limits(rank);
        if (rank->shared.cores)
            feed_cores(rank);
        busy |= has_work(rank);
        if (rank->shared.peers) {
            busy |= peers_serve(rank, has_work(rank));
            if (!rank->peers.search_over)
                peers_want_work(rank, !has_work(rank));
        }
        if (busy || rank->jobs_in_flight > 0)
            last_busy_ns = rank->now_ns;
        else if (rank->now_ns - last_busy_ns > SPIN_NS)
            clock_sleep_ns(clock, NAP_NS);
    }
}

static void begin_search(searcher *rank, const search_resources *resources, unsigned serial) {
    rank->shared = *resources;
    rank->shared.table.generation = rank->serial = serial;
    rank->counters = (search_counters){0};
    if (resources->cores) {
        rank->counters.cores = (accel_slots(resources->cores) + ACCEL_SLOTS - 1) / ACCEL_SLOTS;
        rank->counters.bitstream = accel_bitstream(resources->cores);
    }
    rank->loan_count = 0;
    rank->capture_plies = PLY_MAX;
    rank->now_ns = clock_now_ns(resources->clock);
    rank->root = (root_state){0};
    rank->jobs_made = rank->messages_received = rank->entries_received = rank->work_charged = 0;
    rank->scouting.is_unsent = false;
    lookahead_begin(rank);
    hash_exchange_begin(rank);
    bool awaits_jobs = resources->cores && !rank->looks_ahead;
    rank->is_crowd = resources->peers && resources->peers->size >= CROWD_MIN_RANKS && !awaits_jobs;
    /* A node just above the cores' depth is already slow enough to be worth a message. */
    rank->split_depth = awaits_jobs        ? rank->job_depth + 1
                        : resources->peers ? REMOTE_SPLIT_MIN_DEPTH
                                           : INT_MAX;
    peers_begin(rank);
}

static void take_news(searcher *rank, error_message *all) {
    error_message news;
    if (rank->shared.cores && accel_take_news(rank->shared.cores, &news))
        error_append(all, news.text);
}

void searcher_lead(searcher *rank, const search_resources *resources, unsigned serial,
                   const game_state *game, const search_limits *limits,
                   const search_listener *listener, search_result *result) {
    search_resources allowed = *resources;
    if (limits->is_unaided) {
        allowed.cores = NULL;
        allowed.table_men = 0;
        allowed.settings.use.scouting = allowed.settings.use.mate_proofs = false;
    }
    begin_search(rank, &allowed, serial);
    rank->split_depth = limits->is_unaided ? INT_MAX : rank->split_depth;
    rank->capture_plies = limits->capture_plies ? limits->capture_plies : PLY_MAX;
    *result = (search_result){.ranks = resources->peers ? resources->peers->size : 1};
    rank->root = (root_state){
        .game = game,
        .limits = limits,
        .listener = listener ? *listener : (search_listener){0},
        .result = result,
        .budget = time_budget_plan(limits, resources->settings.move_overhead_ms),
        .start_ns = rank->now_ns,
        .clock_start_ns = rank->now_ns,
        .last_pulse_ns = rank->now_ns,
        .pondering = limits->ponder,
    };
    rank->workers[0]->lender = NO_RANK;
    rank->workers[0]->state = WORKER_READY;
    schedule(rank);

    take_news(rank, &result->news);
    result->by_rank[0] = rank->counters;
    result->best.counters = rank_total_counters(rank);
    result->best.elapsed_ns = clock_now_ns(resources->clock) - rank->root.start_ns;
    result->best.hash_permille = hash_table_permille(&rank->shared.table);
    rank->root = (root_state){0};
}

void searcher_help(searcher *rank, const search_resources *resources, unsigned serial) {
    begin_search(rank, resources, serial);
    schedule(rank);
    error_message news = {""};
    take_news(rank, &news);
    peers_say_farewell(rank, &news);
}
