/* The check before the first move: that every rank, board, the book and the tables work. */
#pragma once
#include "engine/options.h"
#include "exhibition/seat.h"

/* "modelled", "simulated", "emulated" or "FPGA"; or "none". */
const char *checkup_core_nature(accel_kind kind);

/* Blocks, with a seat that has just been started. Adds a sentence to the array `findings` for each
 * part. Fails if a part that `options` asks for does not work. */
status checkup_run(seat *engine, const engine_options *options, json_t *findings,
                   error_message *error);
