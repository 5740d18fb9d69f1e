/* What cores have shown of one node's moves, by their target squares. The move loop reads it in
 * place of the hash table, and so need not make a move that is settled. */
#pragma once
#include "chess/position.h"

/* Either no move to the square scores more than `bound`, or its `rival` scores at least that. */
typedef struct {
    int16_t bound;
    int16_t depth;    /* of the node, in the host's plies; 0 unless it is an upper bound */
    chess_move rival; /* MOVE_NONE unless it is a lower one */
} verdict;

typedef struct {
    uint64_t key; /* whoever owns these may give them to another node while a worker is suspended */
    verdict by_target[SQUARES];
} node_verdicts;

enum { SWEEP_RIVALS = 2 };

/* The same from a sweep, for the node's present depth and alpha. All zero if there is none. */
typedef struct {
    bitboard targets; /* to which no move scores more than `bound` */
    int bound;
    chess_move rivals[SWEEP_RIVALS]; /* that come near alpha, or beat it; they may be illegal */
    chess_move favourite;            /* a rival that beats alpha clearly; likewise */
    bool wants_renewal;              /* however few nodes the late moves take */
} sweep_verdict;
