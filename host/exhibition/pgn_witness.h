/* The PGN beside a log, which must be just what the log gives at the head that the PGN names. */
#pragma once
#include "exhibition/ledger.h"

typedef struct {
    char *text;            /* NULL if there is no file */
    chain_head head;       /* the newest in it; of no records if it has none */
    bool is_same;          /* as the log gave at that head */
    int64_t missed_record; /* the first after that head to end a game, or 0 */
} pgn_witness;

void pgn_witness_read(pgn_witness *witness, const char *path);
void pgn_witness_free(pgn_witness *witness);

/* After each record has been applied. */
void pgn_witness_follow(pgn_witness *witness, const ledger *match, const json_t *record);

/* After the last. Line endings and spacing do not count. */
bool pgn_witness_agrees(const pgn_witness *witness, const ledger *match);
