/* Frames between host and core, as 32-bit words. docs/protocol.md describes them. */
#pragma once
#include "accel/accel.h"

enum {
#include "accel/wire.inc"
};

enum {
    WIRE_FRAME_WORDS_MAX = 1 << WIRE_LENGTH_BITS,
    WIRE_WEIGHTS_PER_FRAME = 128,
    WIRE_WEIGHT_FRAMES = CHIP_TABLES * CHIP_TABLE_ENTRIES / WIRE_WEIGHTS_PER_FRAME,
};

/* Each writes one frame, of at most WIRE_FRAME_WORDS_MAX words, and returns its length.
 * The job must have been through job_normalize. */
int wire_encode_job(const accel_job *job, uint32_t *words);
int wire_encode_cancel(uint16_t tag, uint32_t *words);
int wire_encode_weights(const chip_weights *weights, int frame, uint32_t *words);

/* A frame that is not this version's result for `job` gives ACCEL_FAILED. */
accel_result wire_decode_result(const accel_job *job, const uint32_t words[WIRE_RESULT_WORDS]);

/* How many words a position's pieces take. */
int wire_piece_words(const position *pos);
