/* An exhibition's records in words, for a terminal. They give no analysis away. */
#pragma once
#include "exhibition/ledger.h"

/* Prints a line for a record that `match` has just taken in, if it is news. */
void narrate_record(const ledger *match, const json_t *record);

/* Prints text from a log, with '?' for anything that could steer a terminal. */
void narrate_text(const char *text);

/* Such as "1:02:03" or "4:05". */
enum { CLOCK_TEXT_BYTES = 32 };
char *narrate_clock(int64_t time_ms, char text[CLOCK_TEXT_BYTES]);
