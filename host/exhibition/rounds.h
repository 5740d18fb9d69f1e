/* How one engine goes round the chessboards of a simultaneous display. Its clock runs wherever it
 * is to move, so a second of thought may cost a second on every one. */
#pragma once
#include "exhibition/ledger.h"

/* `spent_ms` has the time used on each chessboard's move. */

/* Where the engine should move next, or NULL: where it has waited longest, unless a flag is near.
 */
const chessboard *rounds_next(const ledger *match, const int64_t *spent_ms);

/* The time for one search, such that every clock can afford a whole round of them. With no clock,
 * a round takes `untimed_ms`. */
int64_t rounds_search_ms(const ledger *match, const int64_t *spent_ms, int64_t untimed_ms);
