/* Checks the simulated RTL, or real boards, against the model on random jobs. */
#pragma once
#include "lab/verify_report.h"

/* Blocks. A mismatch is not a failure of the call: see the report. */
status verify_run(const verify_config *config, verify_report *report, error_message *error);
