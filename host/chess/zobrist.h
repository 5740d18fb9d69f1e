/* The random keys whose exclusive-or names a position.
 *
 * They are the outputs of base/random.h from ZOBRIST_SEED, in the order of the fields below, so
 * that the RTL can derive the same ones. */
#pragma once
#include "chess/types.h"

#define ZOBRIST_SEED UINT64_C(0x5A61666672650001)

typedef struct {
    uint64_t piece[PIECES + 1][SQUARES]; /* not drawn for NO_PIECE, whose keys are 0 */
    uint64_t castling_right[4];          /* by the bit number of CASTLE_* */
    uint64_t en_passant_file[8];
    uint64_t black_to_move;
    uint64_t castling[16]; /* not drawn: the rights above, combined for each set */
} zobrist_key_set;

/* Filled before main(). */
extern zobrist_key_set zobrist;
