/* Counts move sequences on the host or on cores, and checks the counts of an EPD line. */
#pragma once
#include "accel/accel.h"
#include "chess/epd.h"

enum { PERFT_DEPTH_MAX = 15 };

/* Set the first three and leave the rest zero. */
typedef struct {
    accel *cores;      /* NULL to count on the host */
    int64_t depth;     /* a line is checked no deeper than this, or than its lowest depth */
    int64_t max_nodes; /* a line's counts above this are skipped */
    uint64_t nodes, core_cycles;
    int passed, failed, skipped; /* lines */
} perft_run;

/* The host itself plays on from a position whose castling the cores do not know. */
status perft_count(perft_run *run, const position *pos, int depth, uint64_t *leaves,
                   error_message *error);

/* Checks "D1 20" and so on. A wrong count is STATUS_OK, with what differs in `message`, which is
 * otherwise empty. */
status perft_check(perft_run *run, const epd_record *record, error_message *message);
