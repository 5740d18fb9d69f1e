/* Frames between host and core, as 32-bit words. docs/protocol.md describes them. */
#pragma once
#include "core/job.h"

enum {
#include "core/wire.inc"
};

enum {
    WIRE_FRAME_WORDS_MAX = 1 << WIRE_LENGTH_BITS,
    WIRE_ENTRIES_PER_FRAME = 64,
    WIRE_WEIGHT_FRAMES = WIRE_TABLES * CORE_TABLE_ENTRIES / WIRE_ENTRIES_PER_FRAME,
};

typedef struct {
    int type, version;
    int words; /* in the frame, the header included */
    uint16_t tag;
} wire_header;

uint32_t wire_make_header(int type, int tag, int words);
wire_header wire_read_header(uint32_t word);

/* Each writes one frame, of at most WIRE_FRAME_WORDS_MAX words, and returns its length.
 * The job must have been through core_job_normalize. */
int wire_encode_job(const core_job *job, int slot, uint32_t *words);
int wire_encode_cancel(int slot, uint32_t *words);
int wire_encode_forget(uint32_t *words);

int wire_encode_entry(const core_entry *entry, uint32_t *words);
int wire_encode_residuals(const core_residual *residuals, int count,
                          uint32_t *words); /* at most WIRE_RESIDUALS_MAX */

/* False if the frame is not an entry of this version, or has a depth or score that none can have.
 */
bool wire_decode_entry(const uint32_t words[WIRE_ENTRY_WORDS], core_entry *entry);

/* What a core would answer, for a test bench. */
int wire_encode_result(const core_job *job, const core_result *result, int slot, uint32_t *words);

/* The slot that a result names. */
int wire_result_slot(const uint32_t words[WIRE_RESULT_WORDS]);

/* A frame that is not a result of this version, or has an impossible score, gives CORE_FAILED. */
core_result wire_decode_result(const core_job *job, const uint32_t words[WIRE_RESULT_WORDS]);

/* The length of a job's frame, and how many turns a slot takes to load it. */
int wire_job_words(const core_job *job);
int wire_load_turns(const core_job *job);
