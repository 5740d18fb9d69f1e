/* What passes between host and core beside jobs, while those run. Any of it may be lost. */
#pragma once
#include "chess/position.h"

/* A bound on a position's score, for a hash table. */
typedef struct {
    uint64_t key;
    chess_move move; /* or MOVE_NONE. From a core it may be illegal, if two keys collide */
    int16_t score;   /* never a mate */
    uint8_t depth;   /* 1 to CORE_JOB_DEPTH_MAX */
    uint8_t side;    /* to move */
    uint8_t mover;   /* to a core: the type that makes the move, or NO_TYPE */
    uint8_t generation;
    bool is_lower_bound;
} core_entry;

/* Centipawns for White that a core adds to its evaluation for a piece on a square. They count only
 * as pieces move from where they stood at the job's root, which the job's bias covers. */
typedef struct {
    uint16_t address;
    int8_t value;
} core_residual;

enum {
    CORE_RESIDUAL_ADDRESSES = 1024,
    CORE_RESIDUAL_MAX = INT8_MAX,
    /* In a table of pieces, this type holds what castling takes away by moving the rook. It stands
     * on the king's target, in the colour of the other side, as a victim would. */
    CORE_CASTLING_ROOK = NO_TYPE + 1,
};

static inline int core_residual_address(int piece, int square) {
    return piece * SQUARES + square;
}
