#include "search/search.h"

#include "base/util.h"

void search_counters_add(search_counters *total, const search_counters *part) {
    total->host_nodes += part->host_nodes;
    total->splits += part->splits;
    total->core_nodes += part->core_nodes;
    total->core_jobs += part->core_jobs;
    total->core_cycles += part->core_cycles;
    total->scouted_nodes += part->scouted_nodes;
    total->cancelled_nodes += part->cancelled_nodes;
    total->table_hits += part->table_hits;
    total->messages += part->messages;
    total->busy_ns += part->busy_ns;
    total->idle_ns += part->idle_ns;
    total->selective_depth = max_int(total->selective_depth, part->selective_depth);
    total->most_jobs_in_flight = max_int(total->most_jobs_in_flight, part->most_jobs_in_flight);
}
