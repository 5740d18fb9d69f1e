/* Checks that an exhibition's log is whole and unchanged, and that its PGN agrees. */
#pragma once
#include "exhibition/ledger.h"

typedef struct {
    const char *path;       /* a match's folder, or its log */
    const char *known_head; /* a hash that must be in the log, or its first digits; or NULL */
    /* Sees each record before the ledger takes it in. May be NULL. */
    void *context;
    status (*visit)(void *context, const ledger *match, const json_t *record, error_message *error);
} audit_request;

/* Reads the log into the zeroed `match`, which the caller frees. STATUS_FAILED names the first
 * fault, and the move at which it lies. STATUS_BAD_INPUT if there is no log to read. */
status audit_log(const audit_request *request, ledger *match, bool *has_checked_pgn,
                 error_message *error);
