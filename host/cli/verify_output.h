/* What `zaffre verify` prints. */
#pragma once
#include "cli/flags.h"
#include "lab/verify.h"

typedef struct {
    const verify_config *config;
    const flag_list *fens, *epd_paths; /* where its positions came from */
    verify_report report;
    verify_job_list replay; /* the fewest jobs that show the mismatch, if they are known */
    double seconds;
} verify_outcome;

void verify_print(const verify_outcome *outcome, bool with_json);
