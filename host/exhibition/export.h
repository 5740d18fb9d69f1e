/* An exhibition's games as PGN, with clocks, evaluations and the log's head. */
#pragma once
#include "exhibition/ledger.h"

#define EXPORT_HEAD_TAG "LogHead"

/* A game under way has no evaluations unless `shows_all`. False if memory ran out; the caller
 * checks the stream for errors. */
bool export_pgn(const ledger *match, bool shows_all, FILE *stream);
