#include "search/search.h"

#include "base/util.h"
#include "search/settings.h"

void search_counters_add(search_counters *total, const search_counters *part) {
    total->host_nodes += part->host_nodes;
    total->splits += part->splits;
    total->chip_nodes += part->chip_nodes;
    total->chip_jobs += part->chip_jobs;
    total->chip_cycles += part->chip_cycles;
    total->selective_depth = max_int(total->selective_depth, part->selective_depth);
    total->most_jobs_in_flight = max_int(total->most_jobs_in_flight, part->most_jobs_in_flight);
}

search_settings search_default_settings(void) {
    search_settings settings = {.multi_pv = 1, .move_overhead_ms = 50};
#define X(field, name, on) settings.use.field = on;
    SEARCH_TECHNIQUES(X)
#undef X
    return settings;
}

search_techniques search_plain_techniques(void) {
    return (search_techniques){.previous_best_first = true,
                               .mvv_lva = true,
                               .killers = true,
                               .history = true,
                               .continuation_history = true,
                               .capture_history = true};
}
