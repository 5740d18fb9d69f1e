/* Searches on a cluster simulated by SimGrid, for `zaffre scale`. */
#pragma once
#include <limits.h>
#include <stdbool.h>
#include <stdint.h>

#include "base/error.h"

/* Of one search, as sim/cluster/main.c prints them. */
enum { DEPTH, ELAPSED_NS, NODES, SCOUTED, CANCELLED, IDLE_NS, MESSAGES, FIGURES };

typedef struct {
    int64_t positions, node_ns, concurrency;
    double seconds;
    char module[PATH_MAX];
} scale_plan;

/* Searches each position to its depth in `figures`, and fills in the rest. A depth of 0 has the
 * simulation choose one that takes the plan's seconds. */
status scale_simulate(const scale_plan *plan, bool has_cores, int hosts, int ranks,
                      double figures[][FIGURES], error_message *error);
