/* How the weights of the core's evaluation are laid out. */
#pragma once
#include "chess/position.h"

enum { CORE_TABLE_ENTRIES = 512 };

/* Where each group of weights starts. Squares and rows are as their owner sees them. */
enum {
    CORE_MATERIAL = 0,                                   /* [PAWN..QUEEN] */
    CORE_SQUARE = CORE_MATERIAL + KING,                  /* [type][square] */
    CORE_ISOLATED = CORE_SQUARE + PIECE_TYPES * SQUARES, /* per file that has such a pawn */
    CORE_DOUBLED,                                        /* likewise */
    CORE_CONNECTED,                                      /* likewise: defended, or side by side */
    CORE_PASSED,                                         /* [row 2..7], once per row */
    CORE_PASSED_BLOCKED = CORE_PASSED + 6,               /* any passed pawn cannot advance */
    CORE_BISHOP_PAIR,                                    /* bishops on both colours */
    CORE_ROOK_OPEN_FILE,                                 /* any rook on a file with no own pawn */
    /* King safety, on the king's file and its neighbours, by [the enemy has a queen]. */
    CORE_SHIELD_NEAR,                           /* [2][1..3 own pawns one row ahead] */
    CORE_SHIELD_FAR = CORE_SHIELD_NEAR + 6,     /* [2][1..3 own pawns two rows ahead] */
    CORE_KING_OPEN_FILES = CORE_SHIELD_FAR + 6, /* [2][1..3 files with no own pawn] */
    CORE_PAWN_STORM = CORE_KING_OPEN_FILES + 6, /* [2]: an enemy pawn within three rows ahead */
    CORE_TEMPO = CORE_PAWN_STORM + 2,
    /* A weight for each address of a table; see core_terms.h. */
    CORE_RACE,
    CORE_FORCES = CORE_RACE + CORE_TABLE_ENTRIES,
    CORE_KNIGHTS = CORE_FORCES + CORE_TABLE_ENTRIES,
    CORE_BISHOPS = CORE_KNIGHTS + CORE_TABLE_ENTRIES,
    CORE_ROOKS = CORE_BISHOPS + CORE_TABLE_ENTRIES,
    CORE_QUEENS = CORE_ROOKS + CORE_TABLE_ENTRIES,
    CORE_THREATS = CORE_QUEENS + CORE_TABLE_ENTRIES,
    CORE_DANGER = CORE_THREATS + CORE_TABLE_ENTRIES,
    CORE_WEIGHT_COUNT = CORE_DANGER + CORE_TABLE_ENTRIES,
};

enum {
    CORE_WEIGHT_MAX = 2047, /* every weight lies within plus or minus this */
    CORE_PHASE_MAX = 32,    /* the phase with all pieces on the board; 0 is a pawn ending */
    CORE_SCALE_ONE = 128,
    CORE_LEAD_LIMIT = 8192, /* before scaling */
    CORE_FEATURES_MAX = 2 * SQUARES + 56,
};

/* The network has one layer, which each side runs on the board as it sees it. A neuron sums a
 * weight for each piece, and gives that sum's square. Neurons that are neighbours form a group,
 * with one output weight for the mover and one for the other side, by the number of men. */
enum {
    CORE_NEURONS = 64,
    CORE_NEURON_GROUPS = 8,
    CORE_GROUP_NEURONS = CORE_NEURONS / CORE_NEURON_GROUPS,
    CORE_INPUTS = COLORS * PIECE_TYPES * SQUARES, /* [own, enemy][type][square] */
    CORE_NEURON_WEIGHT_MAX = 15,
    CORE_NEURON_ON = 63,    /* a larger sum counts as this */
    CORE_NEURON_LIMIT = 96, /* a sum has 8 bits, and from this up stands for a negative one */
    CORE_SQUARE_UNIT = 32,
    CORE_BUCKETS = 8,
    CORE_NETWORK_UNITS_PER_CP = 32,
};

static inline int core_bucket(int men) {
    return (men - 1) / 4 % CORE_BUCKETS;
}

static inline int core_input(bool is_enemy, int type, int square) {
    return (is_enemy * PIECE_TYPES + type) * SQUARES + square;
}

/* The same piece, as the other side sees it. */
static inline int core_input_turned(int input) {
    return (input + CORE_INPUTS / 2) % CORE_INPUTS ^ 56;
}

typedef struct {
    int16_t mg, eg; /* centipawns */
} core_weight;

typedef struct {
    core_weight weight[CORE_WEIGHT_COUNT];
    int8_t neurons[CORE_INPUTS][CORE_NEURONS]; /* as core_network_confine leaves them */
    int8_t outputs[CORE_BUCKETS][COLORS][CORE_NEURON_GROUPS];
    int8_t scale[CORE_TABLE_ENTRIES]; /* added to CORE_SCALE_ONE */
} core_weights;

/* The core does not multiply weights by counts. It packs a side's features into one address per
 * table, and reads their sum there. These are the tables that the host loads into it. */
enum {
    CORE_TABLE_PIECES,
    CORE_TABLE_PAWNS,
    CORE_TABLE_PASSERS,
    CORE_TABLE_KING,
    CORE_TABLE_RACE,
    CORE_TABLE_FORCES,
    CORE_TABLE_KNIGHTS,
    CORE_TABLE_BISHOPS,
    CORE_TABLE_ROOKS,
    CORE_TABLE_QUEENS,
    CORE_TABLE_THREATS,
    CORE_TABLE_DANGER,
    CORE_TABLES,
};
