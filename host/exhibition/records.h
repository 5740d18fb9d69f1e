/* What each kind of record needs, and what it does to the ledger. */
#pragma once
#include "exhibition/ledger.h"

/* Whether the record could come next. If not, STATUS_BAD_INPUT says why. */
status records_check(ledger *match, const json_t *record, error_message *error);

/* Checks it, and takes it in. This is a chain_visitor, whose context is the ledger. */
status records_apply(void *context, const json_t *record, const chain_head *head,
                     error_message *error);

/* Whether it is about one chessboard, and not the whole exhibition. */
bool records_is_of_one_board(const json_t *record);

/* The time that a record gives as used on a chessboard's move; -1 if it gives none. */
int64_t records_spent_ms(const ledger *match, const json_t *record, const chessboard *board);
