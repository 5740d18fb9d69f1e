/* The checks of a regression run. All are on the Verilated core, and repeat exactly. They use
 * neither the host's search nor its weights, so a change of cycles is the core's doing. */
#pragma once
#include "lab/regress_case.h"

/* Adds the group's cases. A wrong answer fails its case, and not the call. */
status regress_run_group(int group, regress_list *results, error_message *error);
