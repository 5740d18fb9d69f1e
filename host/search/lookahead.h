/* Private to this folder: the seam in play. The host never waits for a board. It searches a node
 * itself, and then asks a core to search it deeper. The answer goes into the hash table, where it
 * spares the host that subtree in the next iterations, or shows it a move that it had missed. */
#pragma once
#include "search/worker.h"

/* Before each search: chooses the seam, and the sizes of job that suit the link. */
void lookahead_begin(searcher *rank);

/* By a worker, as it enters a node: sets here->is_offered. Only the first node on a path that is
 * small enough is offered, since its answer covers all below it. */
static inline void lookahead_mark(worker *self, node *here) {
    const searcher *rank = self->rank;
    frame *own = worker_frame(self, here->ply);
    bool is_small = here->kind != NODE_PV && here->depth <= rank->job_depth &&
                    here->depth >= LOOKAHEAD_MIN_DEPTH;
    here->is_offered = is_small && !own[-1].is_covered && !rank->ahead.is_paused;
    here->nodes_before = rank->counters.host_nodes;
    own->is_covered = own[-1].is_covered || here->is_offered;
}

/* For such a node, once it has been searched; and if instead the hash table has settled it. */
void lookahead_offer(worker *self, const node *here, int score);
void lookahead_renew(worker *self, node *here);

/* The rest is for the scheduler. */
void lookahead_submit(searcher *rank);
void lookahead_take_result(searcher *rank, const accel_result *result);
void lookahead_cancel_all(searcher *rank);
