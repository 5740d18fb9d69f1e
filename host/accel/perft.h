/* Perft on an accelerator's cores. */
#pragma once
#include "accel/accel.h"

typedef struct {
    uint64_t leaves; /* the count of move sequences */
    uint64_t jobs;
    uint64_t cycles;
} accel_perft_totals;

/* Counts the move sequences of exactly `depth` plies, and blocks until it has. Past
 * ACCEL_PERFT_DEPTH_MAX the host plays the first plies. No job may be in flight. */
status accel_perft(accel *device, const position *pos, int depth, accel_perft_totals *totals,
                   error_message *error);
