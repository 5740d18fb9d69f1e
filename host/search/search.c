#include "search/search.h"

#include <string.h>

#include "base/util.h"
#include "search/settings.h"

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

const char *const search_margin_names[SEARCH_MARGIN_COUNT] = {
#define X(index, name, value) name,
    SEARCH_MARGINS(X)
#undef X
};

search_settings search_default_settings(void) {
    search_settings settings = {.multi_pv = 1, .move_overhead_ms = 50};
#define X(field, name, on) settings.use.field = on;
    SEARCH_TECHNIQUES(X)
#undef X
#define X(index, name, value) settings.use.margins[index] = value;
    SEARCH_MARGINS(X)
#undef X
    return settings;
}

bool search_techniques_equal(const search_techniques *first, const search_techniques *second) {
    bool are_equal = memcmp(first->margins, second->margins, sizeof first->margins) == 0;
#define X(field, name, on) are_equal &= first->field == second->field;
    SEARCH_TECHNIQUES(X)
#undef X
    return are_equal;
}

search_techniques search_plain_techniques(void) {
    search_techniques plain = {.previous_best_first = true,
                               .mvv_lva = true,
                               .killers = true,
                               .history = true,
                               .continuation_history = true,
                               .capture_history = true};
    search_settings usual = search_default_settings();
    memcpy(plain.margins, usual.use.margins, sizeof plain.margins);
    return plain;
}
