#include "search/settings.h"

#include <string.h>

search_settings search_default_settings(void) {
    search_settings settings = {.multi_pv = 1, .move_overhead_ms = 50};
#define X(field, name, on) settings.use.field = on;
    SEARCH_TECHNIQUES(X)
#undef X
    for (int i = 0; i < SEARCH_NUMBER_COUNT; i++)
        search_number_set(&settings.numbers, i, search_number_table[i].usual);
    return settings;
}

core_margins search_core_margins(const search_numbers *numbers) {
    return (core_margins){
#define NUMBER(field, ...) numbers->field,
#include "core/margins.def"
#undef NUMBER
    };
}

search_techniques search_plain_techniques(void) {
    return (search_techniques){.previous_best_first = true,
                               .mvv_lva = true,
                               .killers = true,
                               .history = true,
                               .continuation_history = true,
                               .capture_history = true};
}

bool search_settings_score_alike(const search_settings *first, const search_settings *second) {
    return memcmp(&first->use, &second->use, sizeof first->use) == 0 &&
           memcmp(&first->numbers, &second->numbers, sizeof first->numbers) == 0;
}
