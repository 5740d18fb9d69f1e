/* One check of a regression run, and what came of it. */
#pragma once
#include <stdint.h>

#include "base/error.h"

enum { REGRESS_CASES_MAX = 256, REGRESS_NAME_BYTES = 48 };

typedef struct {
    char name[REGRESS_NAME_BYTES]; /* GROUP.CASE, with no white space */
    double seconds;
    int64_t cycles;          /* that the cores took */
    int64_t baseline_cycles; /* or 0 */
    error_message failure;   /* empty if it passed */
} regress_case;

typedef struct {
    int count;
    regress_case cases[REGRESS_CASES_MAX];
} regress_list;
