/* The match as it stood a while ago, for spectators: a second ledger, which takes each record late.
 * Records say when they were made, so the delay holds across a restart. */
#pragma once
#include "exhibition/ledger.h"

typedef struct waiting_record waiting_record;

/* Zero all but `seconds`. */
typedef struct {
    int seconds;
    ledger match;
    int64_t read_ms[CHESSBOARDS_MAX]; /* when each chessboard's spent_ms was true, as shown */
    waiting_record *first, *last;
} delayed_match;

void delay_free(delayed_match *delayed);

/* Takes each record of the log, in order. This is a chain_visitor. */
status delay_add(void *context, const json_t *record, const chain_head *head, error_message *error);

/* Applies the records that are due. */
void delay_advance(delayed_match *delayed, int64_t now_ms);

/* The time used on a chessboard's move. `live_spent_ms` is that of the real match. */
int64_t delay_spent_ms(const delayed_match *delayed, int board, int64_t live_spent_ms,
                       int64_t now_ms);

/* Whether anything that happened at any chessboard is still held back. */
bool delay_holds_play(const delayed_match *delayed);
