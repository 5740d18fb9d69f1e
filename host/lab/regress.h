/* A regression run: the Verilated core's answers and cycles, against a baseline. */
#pragma once
#include "lab/regress_case.h"

typedef struct {
    const char *baseline_path; /* NULL for the shipped one */
    const char *save_path;     /* of a new baseline, written if no case fails; or NULL */
    const char *junit_path;    /* or NULL */
    bool has_group[REGRESS_GROUPS];
    double tolerance_percent;
    void (*report)(const regress_case *judged); /* as each is done; may be NULL */
} regress_plan;

/* Blocks. A failed case is not a failure of the call, whose message is then a note, or empty. */
status regress_run(const regress_plan *plan, regress_list *results, error_message *message);
