/* A rank's scheduler. Between turns of its workers it reads the clock, talks to the other ranks and
 * keeps the cores fed; nothing else does. */
#include "search/root/searcher.h"

#include <string.h>

#include "base/huge_pages.h"
#include "search/offload/offload.h"
#include "search/parallel/peers.h"
#include "search/parallel/split.h"
#include "search/root/deepen.h"

enum {
    /* A worker's turn, in nodes. Other ranks wait for the turn's end to be given work. */
    TURN_ALONE = 1024,
    TURN_WITH_CORES = 250,
    TURN_WITH_BALLOT = 50,
    /* Nodes of the search, for each one more in a turn. */
    BALLOT_TURN_GROWTH = 24,
    LANES_TURN_GROWTH = 40,
    /* Cores that run on this processor get this many cycles for each of its nodes. */
    CYCLES_PER_NODE = 16,
    TURN_WITH_PEERS = 48,
    TURN_WITH_MANY_PEERS = 32,
    /* Work usually comes within microseconds, which is far less than the shortest sleep. */
    SPIN_NS = 400 * NS_PER_US,
    NAP_NS = 50 * NS_PER_US,
    /* On a counted clock: what the host spends on a message, hash entries from another
     * host, and a look at whatever it waits for. */
    MESSAGE_COST_NODES = 1, /* at each end */
    ENTRIES_PER_NODE = 10,
    POLL_NS = 10 * NS_PER_US,
};

struct searcher {
    search_tree tree;
    worker_pool pool;
    scouting_state scouting;
    peer_state peers;
    offload_state offload;
    root_state *root; /* NULL but on rank 0 */
    kbnk_table *kbnk; /* NULL until that ending arises */
    const time_source *clock;
    int node_ns;
    uint64_t turn_nodes, work_charged;
};

searcher *searcher_create(void) {
    searcher *self = huge_pages_alloc(sizeof *self);
    if (!self)
        return NULL;
    self->tree.helpers = split_helper_calls;
    self->pool.tree = &self->tree;
    self->scouting.pool = &self->pool;
    if (pool_find_free(&self->pool))
        return self;
    searcher_destroy(self);
    return NULL;
}

void searcher_destroy(searcher *self) {
    if (!self)
        return;
    pool_release(&self->pool);
    kbnk_destroy(self->kbnk);
    huge_pages_free(self, sizeof *self);
}

void searcher_forget(searcher *self) {
    memset(&self->tree.history, 0, sizeof self->tree.history);
    ahead_forget(&self->offload.ahead);
}

/* A board waits for the turn's end, and each end costs the host two transfers. Jobs are small at
 * first, so turns grow with the search. */
static uint64_t turn_length(const searcher *self) {
    if (self->tree.offloading != CORES_AHEAD)
        return self->turn_nodes;
    uint64_t nodes = self->tree.counters.host_nodes;
    uint64_t turn = TURN_WITH_CORES + nodes / LANES_TURN_GROWTH;
    if (self->offload.ahead.is_voting) {
        turn = TURN_WITH_BALLOT + nodes / BALLOT_TURN_GROWTH;
        turn = turn < TURN_WITH_CORES ? turn : TURN_WITH_CORES;
    }
    return turn < self->turn_nodes ? turn : self->turn_nodes;
}

static void run_worker(searcher *self, pooled_worker *chosen) {
    search_counters *counters = &self->tree.counters;
    uint64_t turn = turn_length(self);
    uint64_t limit = self->root ? self->root->limits->nodes : 0;
    if (limit > counters->host_nodes && limit - counters->host_nodes < turn)
        turn = limit - counters->host_nodes;
    pool_give_turn(chosen, turn);
    if (chosen->state != WORKER_FINISHED)
        return;
    chosen->state = WORKER_FREE;
    if (chosen->role == ROLE_ROOT)
        peers_end_search(&self->peers);
    else if (chosen->role == ROLE_TASK && chosen->search.unwinding)
        counters->cancelled_nodes += chosen->nodes;
    else if (chosen->role == ROLE_TASK)
        peers_answer(&self->peers, chosen->lender, &chosen->answer);
}

/* Gives each worker that is ready one turn. Returns whether there was any. */
static bool run_workers(searcher *self) {
    worker_pool *pool = &self->pool;
    bool any = false;
    for (int i = 0; i < pool->worker_count; i++) {
        if (pool->workers[i]->state == WORKER_READY && pool->workers[i]->role != ROLE_SCOUT) {
            run_worker(self, pool->workers[i]);
            any = true;
        }
    }
    if (!any && self->scouting.scout) {
        run_worker(self, self->scouting.scout);
        any = true;
    }
    for (loan recalled; split_take_recalled(pool, &recalled);)
        peers_cancel(&self->peers, &recalled);
    return any;
}

/* True once no worker or job is left and, on rank 0, no other rank. */
static bool wind_down(searcher *self) {
    worker_pool *pool = &self->pool;
    bool is_idle = true;
    for (int i = 0; i < pool->worker_count; i++) {
        if (pool->workers[i]->state != WORKER_FREE) {
            split_unwind(pool->workers[i], UNWIND_ALL);
            is_idle = false;
        }
    }
    return is_idle && self->offload.ledger.in_flight == 0 &&
           (!self->root || self->peers.farewells == pool->ranks - 1);
}

static bool has_work(const searcher *self) {
    return (self->tree.offloading == CORES_AWAITED && self->offload.ledger.in_flight > 0) ||
           pool_has_work(&self->pool);
}

/* On a counted clock: for the work since the last charge, or for a moment of waiting. */
static void charge(searcher *self, bool has_worked) {
    const search_counters *counters = &self->tree.counters;
    uint64_t work = counters->host_nodes + self->offload.ledger.chores / CHORES_PER_NODE +
                    (counters->messages + self->peers.messages_received) * MESSAGE_COST_NODES +
                    self->peers.sharing.entries_received / ENTRIES_PER_NODE;
    clock_sleep_ns(self->clock, (int64_t)(work - self->work_charged) * self->node_ns +
                                    (has_worked ? 0 : POLL_NS));
    self->work_charged = work;
}

static bool run_turns(searcher *self) {
    bool any = run_workers(self);
    if (self->node_ns)
        charge(self, any);
    return any;
}

static void schedule(searcher *self) {
    worker_pool *pool = &self->pool;
    search_counters *counters = &self->tree.counters;
    int64_t last_busy_ns = pool->now_ns;
    while (!(pool->is_over && wind_down(self))) {
        bool busy = run_turns(self);
        int64_t turn_ns = clock_now_ns(self->clock) - pool->now_ns;
        *(busy ? &counters->busy_ns : &counters->idle_ns) += turn_ns;
        pool->now_ns += turn_ns;
        if (self->root && !pool->is_over && root_must_stop(self->root))
            split_unwind(pool->workers[0], UNWIND_ALL);
        offload_feed(&self->offload);
        busy |= has_work(self);
        if (pool->ranks > 1) {
            busy |= peers_serve(&self->peers, has_work(self));
            if (!pool->is_over)
                peers_want_work(&self->peers, !has_work(self));
        }
        if (busy || self->offload.ledger.in_flight > 0)
            last_busy_ns = pool->now_ns;
        else if (pool->now_ns - last_busy_ns > SPIN_NS)
            clock_sleep_ns(self->clock, NAP_NS);
    }
}

static bool are_on_one_host(const transport *link) {
    for (int rank = 0; link && link->host_leaders && rank < link->size; rank++)
        if (link->host_leaders[rank] != 0)
            return false;
    return true;
}

static void choose_splitting(search_tree *tree, const transport *link, int ranks) {
    if (tree->offloading == CORES_AWAITED) {
        /* A node just above the cores' depth is already slow enough to be worth a message. */
        tree->splitting = SPLIT_FOR_CORES;
        tree->split_depth = tree->job_depth + 1;
    } else if (ranks > 1) {
        tree->splitting = ranks >= tree->numbers.early_split_min_ranks ? SPLIT_EARLY : SPLIT_AMPLE;
        /* Ranks that search the same iteration divide it through their table, with no waiting. */
        tree->has_neighbours = tree->splitting == SPLIT_AMPLE && tree->use.scouting &&
                               tree->use.hash_cutoffs && are_on_one_host(link);
        tree->split_depth = tree->has_neighbours ? tree->numbers.neighbour_split_min_depth
                                                 : tree->numbers.remote_split_min_depth;
    }
}

static void begin_search(searcher *self, const search_resources *resources, unsigned serial,
                         bool is_unaided, search_result *result) {
    search_tree *tree = &self->tree;
    tree_begin(tree, &resources->settings, resources->table, resources->eval, resources->net);
    tree->table.generation = serial;
    self->clock = resources->clock;
    self->node_ns = resources->settings.node_ns;
    self->work_charged = 0;
    pool_begin(&self->pool, resources->peers, clock_now_ns(self->clock));
    peers_begin(&self->peers, &self->scouting, resources->peers, serial, result);
    core_share share = resources->peers
                           ? (core_share){resources->such_ranks_before, resources->ranks_with_cores}
                           : (core_share){0, resources->cores != NULL};
    offload_begin(&self->offload, &self->pool, is_unaided ? NULL : resources->cores,
                  is_unaided ? (core_share){0} : share, resources->settings.job_depth);
    if (is_unaided) {
        tree->use.scouting = tree->use.mate_proofs = false;
    } else {
        tree->table_men = resources->table_men;
        choose_splitting(tree, resources->peers, self->pool.ranks);
    }
    self->turn_nodes = tree->splitting == SPLIT_EARLY ? TURN_WITH_MANY_PEERS
                       : resources->peers             ? TURN_WITH_PEERS
                                                      : TURN_ALONE;
    if (tree->offloading == CORES_AHEAD && accel_cycles_per_poll(resources->cores))
        self->turn_nodes =
            (uint64_t)max_int(accel_cycles_per_poll(resources->cores) / CYCLES_PER_NODE, 1);
}

static void take_news(searcher *self, error_message *all) {
    error_message news;
    if (self->offload.ledger.cores && accel_take_news(self->offload.ledger.cores, &news))
        error_append(all, news.text);
}

static void lead(pooled_worker *leader, void *context) {
    searcher *self = context;
    deepen(&leader->search, self->root, &self->scouting, &self->kbnk);
}

void searcher_lead(searcher *self, const search_resources *resources, unsigned serial,
                   const game_state *game, const search_limits *limits,
                   const search_listener *listener, search_result *result) {
    begin_search(self, resources, serial, limits->is_unaided, result);
    self->offload.is_on_clock = limits->has_clock;
    if (limits->capture_plies)
        self->tree.capture_plies = limits->capture_plies;
    root_state root = root_begin(&self->pool, &resources->settings, game, limits, listener, result);
    self->root = &root;
    pool_start(self->pool.workers[0], ROLE_ROOT, lead, self);
    schedule(self);
    self->root = NULL;

    take_news(self, &result->news);
    result->by_rank[0] = self->tree.counters;
    result->best.counters = root_total_counters(&root);
    result->best.elapsed_ns = clock_now_ns(self->clock) - root.start_ns;
    result->best.hash_permille = hash_table_permille(&self->tree.table);
}

void searcher_help(searcher *self, const search_resources *resources, unsigned serial) {
    begin_search(self, resources, serial, false, NULL);
    schedule(self);
    error_message news = {""};
    take_news(self, &news);
    peers_say_farewell(&self->peers, &news);
}
