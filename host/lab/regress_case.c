#include "lab/regress_case.h"

#include <stddef.h>
#include <strings.h>

const char *const regress_group_names[REGRESS_GROUPS] = {"perft", "verify", "tactics", "cycles"};

const regress_case *regress_find(const regress_list *list, const char *name) {
    for (int i = 0; i < list->count; i++)
        if (strcasecmp(list->cases[i].name, name) == 0)
            return &list->cases[i];
    return NULL;
}

int regress_count_failures(const regress_list *results) {
    int failures = 0;
    for (int i = 0; i < results->count; i++)
        failures += *results->cases[i].failure.text != '\0';
    return failures;
}

double regress_seconds(const regress_list *results) {
    double seconds = 0;
    for (int i = 0; i < results->count; i++)
        seconds += results->cases[i].seconds;
    return seconds;
}

double regress_change_percent(const regress_case *result) {
    return result->baseline_cycles
               ? 100 * ((double)result->cycles / (double)result->baseline_cycles - 1)
               : 0;
}
