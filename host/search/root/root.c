#include "search/root/root.h"

#include "base/clock.h"

enum {
    LISTENER_PERIOD_NS = NS_PER_MS,
    PULSE_PERIOD_NS = 250 * NS_PER_MS,
    /* No limit cuts the first iteration short of this, so that the move is not a blind one. */
    FIRST_MOVE_GRACE_NODES = 5000,
};

root_state root_begin(worker_pool *pool, const search_settings *settings, const game_state *game,
                      const search_limits *limits, const search_listener *listener,
                      search_result *result) {
    *result = (search_result){.ranks = pool->ranks};
    return (root_state){
        .pool = pool,
        .game = game,
        .limits = limits,
        .multi_pv = settings->multi_pv,
        .listener = listener ? *listener : (search_listener){0},
        .result = result,
        .budget = time_budget_plan(limits, settings),
        .start_ns = pool->now_ns,
        .clock_start_ns = pool->now_ns,
        .last_pulse_ns = pool->now_ns,
        .pondering = limits->ponder,
    };
}

search_counters root_total_counters(const root_state *root) {
    search_counters total = root->pool->tree->counters;
    for (int other = 1; other < root->result->ranks; other++)
        search_counters_add(&total, &root->result->by_rank[other]);
    return total;
}

uint64_t root_total_nodes(const root_state *root) {
    search_counters total = root_total_counters(root);
    return search_nodes(&total);
}

static void hear_listener(root_state *root, int64_t now_ns) {
    if (!root->listener.poll || now_ns < root->next_poll_ns)
        return;
    root->next_poll_ns = now_ns + LISTENER_PERIOD_NS;
    search_signal signal = root->listener.poll(root->listener.context);
    if (signal == SEARCH_PONDER_HIT && root->pondering) {
        root->pondering = false;
        root->clock_start_ns = now_ns;
        root->stop_requested |= root->stop_at_ponder_hit;
    }
    root->stop_requested |= signal == SEARCH_STOP;
}

static void send_pulse(root_state *root, int64_t now_ns) {
    if (!root->listener.pulse || now_ns - root->last_pulse_ns < PULSE_PERIOD_NS)
        return;
    root->last_pulse_ns = now_ns;
    root->result->by_rank[0] = root->pool->tree->counters;
    root->listener.pulse(root->listener.context, root->result->by_rank, root->result->ranks,
                         now_ns - root->start_ns);
}

bool root_must_stop(root_state *root) {
    int64_t now_ns = root->pool->now_ns;
    hear_listener(root, now_ns);
    send_pulse(root, now_ns);
    uint64_t nodes = root_total_nodes(root);
    bool out_of_time = !root->pondering && now_ns - root->clock_start_ns >= root->budget.maximum_ns;
    bool out_of_nodes = root->limits->nodes && nodes >= root->limits->nodes;
    return (root->stop_requested || out_of_time || out_of_nodes) &&
           (root->has_move || nodes >= FIRST_MOVE_GRACE_NODES) &&
           root->pool->tree->counters.host_nodes >= root->reprieve_nodes;
}
