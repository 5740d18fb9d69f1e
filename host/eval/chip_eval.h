/* The search core's evaluation, bit for bit. Each feature of a position adds a middlegame and an
 * endgame weight, and the phase blends the two sums. A small network corrects the result, and a
 * scale shrinks a lead that is hard to win with. */
#pragma once
#include "chess/position.h"

enum { CHIP_TABLE_ENTRIES = 512 };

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
    /* A weight for each address of a table; see chip_terms.h. */
    CHIP_RACE,
    CHIP_FORCES = CHIP_RACE + CHIP_TABLE_ENTRIES,
    CHIP_KNIGHTS = CHIP_FORCES + CHIP_TABLE_ENTRIES,
    CHIP_BISHOPS = CHIP_KNIGHTS + CHIP_TABLE_ENTRIES,
    CHIP_ROOKS = CHIP_BISHOPS + CHIP_TABLE_ENTRIES,
    CHIP_QUEENS = CHIP_ROOKS + CHIP_TABLE_ENTRIES,
    CHIP_THREATS = CHIP_QUEENS + CHIP_TABLE_ENTRIES,
    CHIP_DANGER = CHIP_THREATS + CHIP_TABLE_ENTRIES,
    CHIP_WEIGHT_COUNT = CHIP_DANGER + CHIP_TABLE_ENTRIES,
};

enum {
    CHIP_WEIGHT_MAX = 2047, /* every weight lies within plus or minus this */
    CHIP_PHASE_MAX = 32,    /* the phase with all pieces on the board; 0 is a pawn ending */
    CHIP_SCALE_ONE = 128,
    CHIP_LEAD_LIMIT = 8192, /* before scaling */
    CHIP_FEATURES_MAX = 2 * SQUARES + 56,
};

/* The network has one layer, which each side runs on the board as it sees it. A neuron sums a
 * weight for each piece; the mover's positive sums count for it, and the other side's against. */
enum {
    CHIP_NEURONS = 16,
    CHIP_INPUTS = COLORS * PIECE_TYPES * SQUARES, /* [own, enemy][type][square] */
    CHIP_NETWORK_WEIGHT_MAX = 127,
    CHIP_NETWORK_UNITS_PER_CP = 2,
    CHIP_NEURON_LIMIT = 2048, /* a sum is 12 bits with its sign */
};

static inline int chip_input(bool is_enemy, int type, int square) {
    return (is_enemy * PIECE_TYPES + type) * SQUARES + square;
}

/* The same piece, as the other side sees it. */
static inline int chip_input_turned(int input) {
    return (input + CHIP_INPUTS / 2) % CHIP_INPUTS ^ 56;
}

typedef struct {
    int16_t mg, eg; /* centipawns */
} chip_weight;

typedef struct {
    chip_weight weight[CHIP_WEIGHT_COUNT];
    int8_t network[CHIP_INPUTS][CHIP_NEURONS];
    int8_t scale[CHIP_TABLE_ENTRIES]; /* added to CHIP_SCALE_ONE */
} chip_weights;

/* Piece values and nothing else. */
extern const chip_weights chip_weights_plain;

/* Named runs of weights, which cover them all, in order. */
typedef struct {
    const char *name;
    int first, count;
    int columns; /* how many make a row when printed */
} chip_weight_group;

enum { CHIP_GROUP_COUNT = 27 };
extern const chip_weight_group chip_weight_groups[CHIP_GROUP_COUNT];

/* Centipawns for the side to move, within SCORE_EVAL_MAX:
 * (mg * phase + eg * (CHIP_PHASE_MAX - phase)) / CHIP_PHASE_MAX + network, rounded down and
 * held within CHIP_LEAD_LIMIT; then times the leader's scale / CHIP_SCALE_ONE, rounded down. */
int chip_eval(const chip_weights *weights, const position *pos);

/* What chip_eval sums, apart from the network and the scale. A weight may be listed more than once.
 */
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
enum {
    CHIP_TABLE_PIECES,
    CHIP_TABLE_PAWNS,
    CHIP_TABLE_PASSERS,
    CHIP_TABLE_KING,
    CHIP_TABLE_RACE,
    CHIP_TABLE_FORCES,
    CHIP_TABLE_KNIGHTS,
    CHIP_TABLE_BISHOPS,
    CHIP_TABLE_ROOKS,
    CHIP_TABLE_QUEENS,
    CHIP_TABLE_THREATS,
    CHIP_TABLE_DANGER,
    CHIP_TABLES,
};

chip_weight chip_table_entry(const chip_weights *weights, int table, int address);

/* The weights that an entry sums. */
void chip_table_features(int table, int address, chip_features *features);

/* All that the core's evaluation knows of a position. Sides are the mover, then the other. */
typedef struct {
    int force[COLORS];
    int addresses[COLORS][CHIP_TABLES]; /* but for CHIP_TABLE_PIECES */
    int scale_addresses[COLORS];
    int input_count;
    uint16_t inputs[SQUARES];
} chip_reading;

void chip_read_position(const position *pos, chip_reading *reading);
