/* The checks of a regression run. All are on the Verilated core, and repeat exactly. */
#pragma once
#include "lab/regress_case.h"

enum { REGRESS_GROUPS = 4 };

extern const char *const regress_group_names[REGRESS_GROUPS];

/* Adds the group's cases. A wrong answer fails its case, and not the call. */
status regress_run_group(int group, regress_list *results, error_message *error);
