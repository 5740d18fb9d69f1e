/* One rank of a simulated cluster, for smpirun: the real search and the real MPI transport, with
 * time charged by the node. `zaffre scale` starts it, and reads one line.
 *
 * Arguments: NODE_NS, 1 or 0 for a core, SECONDS, a depth, and a position's number in the bench.
 * With a depth of 0, the search ends with the first iteration that finishes after SECONDS. */
#include <inttypes.h>
#include <mpi.h>
#include <simgrid/actor.h>
#include <simgrid/engine.h>
#include <stdlib.h>

#include "engine/options.h"
#include "engine/table_memory.h"
#include "lab/bench_positions.h"
#include "search/root/searcher.h"

enum { HASH_MB = 32, ARGUMENTS = 6, SERIAL = 1 };

static int64_t simulated_now_ns(const time_source *clock) {
    (void)clock;
    return (int64_t)(simgrid_get_clock() * NS_PER_SECOND);
}

static void simulated_sleep_ns(const time_source *clock, int64_t duration_ns) {
    (void)clock;
    sg_actor_sleep_for((double)duration_ns / NS_PER_SECOND);
}

static const time_source simulated_clock = {simulated_now_ns, simulated_sleep_ns};

typedef struct {
    int64_t enough_ns;
    search_report last;
} timing;

static void note_iteration(void *context, const search_report *report) {
    timing *run = context;
    if (report->bound == BOUND_EXACT && run->last.elapsed_ns < run->enough_ns)
        run->last = *report;
}

static search_signal stop_when_enough(void *context) {
    const timing *run = context;
    return run->last.elapsed_ns >= run->enough_ns ? SEARCH_STOP : SEARCH_CONTINUE;
}

static void lead(searcher *rank, const search_resources *resources, int depth, int number,
                 double seconds) {
    game_state game;
    position pos = bench_position(number);
    game_start(&game, &pos);
    timing run = {.enough_ns = depth ? INT64_MAX : (int64_t)(seconds * NS_PER_SECOND)};
    search_result result;
    searcher_lead(rank, resources, SERIAL, &game, &(search_limits){.depth = depth},
                  &(search_listener){&run, note_iteration, .poll = stop_when_enough}, &result);
    /* The other ranks' last counts come only with their farewells. */
    const search_counters *total = depth ? &result.best.counters : &run.last.counters;
    printf("position %d %" PRId64 " %" PRIu64 " %" PRIu64 " %" PRIu64 " %" PRId64 " %" PRIu64 "\n",
           run.last.depth, run.last.elapsed_ns, search_nodes(total), total->scouted_nodes,
           total->cancelled_nodes, total->idle_ns, total->messages);
    fflush(stdout);
}

__attribute__((visibility("default"))) int main(int argc, char **argv) {
    cluster *ranks = cluster_join(&simulated_clock);
    searcher *rank = searcher_create();
    eval_weights *weights;
    table_memory memory;
    if (argc != ARGUMENTS || !ranks || !rank ||
        eval_weights_load(NULL, &weights, NULL) != STATUS_OK ||
        table_memory_open(cluster_ranks_on_host(ranks) > 1 ? ranks : NULL, HASH_MB, &memory,
                          NULL) != STATUS_OK)
        abort();
    transport *link = cluster_transport(ranks);
    search_resources resources = {.clock = &simulated_clock,
                                  .eval = eval_create(weights),
                                  .table = hash_table_over(memory.address, memory.bytes),
                                  .ranks_with_cores = *argv[2] == '1' ? link->size : 0,
                                  .such_ranks_before = link->rank,
                                  .peers = link->size > 1 ? link : NULL,
                                  .settings = search_default_settings()};
    resources.settings.node_ns = (int)strtol(argv[1], NULL, 10);
    resources.settings.use.mate_proofs = false; /* they are not shared out */
    /* Sixteen of Deep Blue's chips, of one slot each, do in 16 cycles what a ring of 16 slots does.
     */
    accel_config core = {ACCEL_MODEL, 1,
                         .board = {BOARD_LINK_FIFO, BOARD_CLOCK_MHZ, &simulated_clock, .slots = 0}};
    if (!resources.eval || (*argv[2] == '1' && accel_open(&core, eval_weights_core(weights),
                                                          &resources.cores, NULL) != STATUS_OK))
        abort();

    if (cluster_leads_host(ranks))
        hash_table_clear(&resources.table);
    cluster_agree(ranks, STATUS_OK, NULL);
    if (link->rank == 0)
        lead(rank, &resources, (int)strtol(argv[4], NULL, 10), (int)strtol(argv[5], NULL, 10),
             strtod(argv[3], NULL));
    else
        searcher_help(rank, &resources, SERIAL);
    table_memory_close(&memory);
    cluster_leave(ranks);
    return 0;
}
