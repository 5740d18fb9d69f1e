/* The search core's evaluation, bit for bit. It is linear in its weights: each feature of a
 * position adds a middlegame and an endgame weight, and the phase blends the two sums. */
#pragma once
#include "chess/position.h"

/* Where each group of weights starts. Squares and ranks are as their owner sees them. */
enum {
    CHIP_MATERIAL = 0,                                   /* [PAWN..QUEEN] */
    CHIP_SQUARE = CHIP_MATERIAL + KING,                  /* [type][square] */
    CHIP_ISOLATED = CHIP_SQUARE + PIECE_TYPES * SQUARES, /* per file that has such a pawn */
    CHIP_DOUBLED,                                        /* likewise */
    CHIP_CONNECTED,                                      /* likewise: defended, or side by side */
    CHIP_PASSED,                                         /* [rank 2..7], once per rank */
    CHIP_PASSED_BLOCKED = CHIP_PASSED + 6,               /* any passed pawn cannot advance */
    CHIP_BISHOP_PAIR,                                    /* bishops on both colours */
    CHIP_ROOK_OPEN_FILE,                                 /* any rook on a file with no own pawn */
    /* King safety, on the king's file and its neighbours, by [the enemy has a queen]. */
    CHIP_SHIELD_NEAR,                           /* [2][1..3 own pawns one rank ahead] */
    CHIP_SHIELD_FAR = CHIP_SHIELD_NEAR + 6,     /* [2][1..3 own pawns two ranks ahead] */
    CHIP_KING_OPEN_FILES = CHIP_SHIELD_FAR + 6, /* [2][1..3 files with no own pawn] */
    CHIP_PAWN_STORM = CHIP_KING_OPEN_FILES + 6, /* [2]: an enemy pawn within three ranks ahead */
    CHIP_TEMPO = CHIP_PAWN_STORM + 2,
    CHIP_WEIGHT_COUNT,
};

enum {
    CHIP_WEIGHT_MAX = 2047, /* every weight lies within plus or minus this */
    CHIP_PHASE_MAX = 32,    /* the phase with all pieces on the board; 0 is a pawn ending */
    CHIP_FEATURES_MAX = 2 * SQUARES + 40,
};

typedef struct {
    int16_t mg, eg; /* centipawns */
} chip_weight;

typedef struct {
    chip_weight weight[CHIP_WEIGHT_COUNT];
} chip_weights;

/* Piece values and nothing else. */
extern const chip_weights chip_weights_plain;

/* Named runs of weights, which cover them all, in order. */
typedef struct {
    const char *name;
    int first, count;
    int columns; /* how many make a row when printed */
} chip_weight_group;

enum { CHIP_GROUP_COUNT = 19 };
extern const chip_weight_group chip_weight_groups[CHIP_GROUP_COUNT];

/* Centipawns for the side to move, within SCORE_EVAL_MAX:
 * (mg * phase + eg * (CHIP_PHASE_MAX - phase)) / CHIP_PHASE_MAX, rounded down. */
int chip_eval(const chip_weights *weights, const position *pos);

/* What chip_eval sums. A weight may be listed more than once. */
typedef struct {
    int phase;
    int length;
    struct {
        int16_t index;
        int16_t count; /* positive for the side to move, negative for the other */
    } items[CHIP_FEATURES_MAX];
} chip_features;

void chip_eval_features(const position *pos, chip_features *features);

/* The core does not multiply weights by counts. It packs a side's features into one address per
 * table, and reads their sum there. These are the tables that the host loads into it. */
enum { CHIP_TABLE_PIECES, CHIP_TABLE_PAWNS, CHIP_TABLE_PASSERS, CHIP_TABLE_KING, CHIP_TABLES };
enum { CHIP_TABLE_ENTRIES = 512 };

chip_weight chip_table_entry(const chip_weights *weights, int table, int address);
