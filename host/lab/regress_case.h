/* One check of a regression run, and what came of it. */
#pragma once
#include <stdbool.h>
#include <stdint.h>

#include "base/error.h"

enum { REGRESS_CASES_MAX = 256, REGRESS_NAME_BYTES = 48, REGRESS_GROUPS = 4 };

extern const char *const regress_group_names[REGRESS_GROUPS];

typedef struct {
    char name[REGRESS_NAME_BYTES]; /* GROUP.CASE, with no white space */
    double seconds;
    int64_t cycles;          /* that the cores took */
    int64_t baseline_cycles; /* or 0 */
    bool is_outdated;        /* the baseline has it, but counted something else */
    error_message failure;   /* empty if it passed */
} regress_case;

typedef struct {
    int count;
    regress_case cases[REGRESS_CASES_MAX];
} regress_list;

const regress_case *regress_find(const regress_list *list, const char *name); /* or NULL */
int regress_count_failures(const regress_list *results);
double regress_seconds(const regress_list *results);
double regress_change_percent(const regress_case *result); /* 0 with no baseline */
