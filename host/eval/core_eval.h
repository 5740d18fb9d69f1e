/* The search core's evaluation, bit for bit. Each feature of a position adds a middlegame and an
 * endgame weight, and the phase blends the two sums. A small network corrects the result, and a
 * scale shrinks a lead that is hard to win with. */
#pragma once
#include "eval/core_weights.h"

/* Piece values and nothing else. */
extern const core_weights core_weights_plain;

/* What a small core, which has only the table of pieces, makes of `full`: its squares, and plain
 * piece values, as the fitted ones lean on the tables that are left out. */
void core_weights_shrink(const core_weights *full, core_weights *small);

/* Named runs of weights, which cover them all, in order. */
typedef struct {
    const char *name;
    int first, count;
    int columns; /* how many make a row when printed */
} core_weight_group;

enum { CORE_GROUP_COUNT = 27 };
extern const core_weight_group core_weight_groups[CORE_GROUP_COUNT];

/* Centipawns for the side to move, within SCORE_EVAL_MAX:
 * (mg * phase + eg * (CORE_PHASE_MAX - phase)) / CORE_PHASE_MAX + network, rounded down and
 * held within CORE_LEAD_LIMIT; then times the leader's scale / CORE_SCALE_ONE, rounded down. */
int core_eval(const core_weights *weights, const position *pos);

/* What core_eval sums, apart from the network and the scale. A weight may be listed more than once.
 */
typedef struct {
    int phase;
    int length;
    struct {
        int16_t index;
        int16_t count; /* positive for the side to move, negative for the other */
    } items[CORE_FEATURES_MAX];
} core_features;

void core_eval_features(const position *pos, core_features *features);

core_weight core_table_entry(const core_weights *weights, int table, int address);

/* The weights that an entry sums. */
void core_table_features(int table, int address, core_features *features);

/* All that the core's evaluation knows of a position. Sides are the mover, then the other. */
typedef struct {
    int force[COLORS];
    int addresses[COLORS][CORE_TABLES]; /* but for CORE_TABLE_PIECES */
    int scale_addresses[COLORS];
    int input_count;
    uint16_t inputs[SQUARES];
} core_reading;

void core_read_position(const position *pos, core_reading *reading);
