/* Positions like those that a core meets, each with the host's evaluation, for chip_fit.h. */
#pragma once
#include "base/random.h"
#include "eval/eval.h"

enum { CHIP_SAMPLE_INPUTS = 32 };

typedef struct {
    uint16_t inputs[CHIP_SAMPLE_INPUTS];
    uint16_t addresses[COLORS][CHIP_TABLES];
    uint16_t scale_addresses[COLORS];
    uint8_t input_count, phase;
    int16_t host_cp;
} chip_sample;

/* Starts zeroed. Free `items` with free. */
typedef struct {
    chip_sample *items;
    int64_t count, capacity;
} chip_samples;

typedef struct {
    evaluator *host;
    rng random;
    int64_t games, skipped;
    error_message first_problem;
    chip_samples fitted, held_out; /* every twentieth game is held out */
} chip_sampler;

/* Adds a sample for each move of each game in a PGN file. Unreadable games are skipped and
 * counted; a file with no readable game is bad input. */
status chip_sampler_read(chip_sampler *sampler, const char *path, error_message *error);
