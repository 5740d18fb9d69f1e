/* Positions like those that a core meets, each with the host's evaluation, for core_fit.h. */
#pragma once
#include "base/random.h"
#include "eval/eval.h"
#include "eval/network/network.h"

enum { CORE_SAMPLE_INPUTS = 32 };

typedef struct {
    uint16_t inputs[CORE_SAMPLE_INPUTS];
    uint16_t addresses[COLORS][CORE_TABLES];
    uint16_t scale_addresses[COLORS];
    uint8_t input_count, phase;
    int16_t host_cp;
} core_sample;

/* Starts zeroed. Free `items` with free. */
typedef struct {
    core_sample *items;
    int64_t count, capacity;
} core_samples;

typedef struct {
    evaluator *host;
    const network *net; /* NULL: `host` scores every position */
    int per_move;
    rng random;
    int64_t games, skipped;
    error_message first_problem;
    core_samples fitted, held_out; /* every twentieth game is held out */
} core_sampler;

/* Adds `per_move` samples for each move of each game in a PGN file. Unreadable games are skipped
 * and counted; a file with no readable game is bad input. */
status core_sampler_read(core_sampler *sampler, const char *path, error_message *error);
