/* Narrows a mismatch down to a turn, and to the few jobs that are needed to show it. */
#pragma once
#include "lab/verify.h"

/* `mismatch` came from a run of `config` on the simulated core. It is replaced by the first job of
 * its batch that has a wrong turn, which may be an earlier one. Then `replay` gets jobs that repeat
 * that, of which none can be left out; or none, if it takes the whole batch. Blocks. */
status verify_narrow(const verify_config *config, verify_mismatch *mismatch,
                     verify_job_list *replay, error_message *error);
