/* A position as the search core holds it, and what its ray array sees there. The core turns the
 * board round after each move, so the mover is always White here and its pawns go north. */
#pragma once
#include "base/util.h"
#include "chess/position.h"

enum { OWN = WHITE, ENEMY = BLACK };

typedef struct {
    bitboard by_type[PIECE_TYPES];
    bitboard by_side[COLORS];
} core_board;

/* One side's view. Pieces of a type radiate together, so the core knows which types attack a
 * square, but not how many pieces. */
typedef struct {
    bitboard by_type[PIECE_TYPES];
    bitboard any, twice;                 /* by one type or more; by two or more */
    bitboard king_diagonals, king_lines; /* what this side's king would attack as a slider */
    int king;
} core_sight;

static inline bitboard core_mirror(bitboard set) {
    return __builtin_bswap64(set);
}

/* The same pieces, as the other side sees them. */
static inline core_board core_board_turn(const core_board *board) {
    core_board turned;
    for (int type = PAWN; type < PIECE_TYPES; type++)
        turned.by_type[type] = core_mirror(board->by_type[type]);
    turned.by_side[OWN] = core_mirror(board->by_side[ENEMY]);
    turned.by_side[ENEMY] = core_mirror(board->by_side[OWN]);
    return turned;
}

/* Castling rights, likewise. */
static inline int core_turn_rights(int castling) {
    return castling >> 2 | (castling & 3) << 2;
}

static inline core_board core_board_of(const position *pos) {
    core_board board = {.by_side = {pos->by_color[WHITE], pos->by_color[BLACK]}};
    for (int type = PAWN; type < PIECE_TYPES; type++)
        board.by_type[type] = pos->by_type[type];
    return pos->side == WHITE ? board : core_board_turn(&board);
}

static inline bitboard core_pieces(const core_board *board, int side, int type) {
    return board->by_side[side] & board->by_type[type];
}

static inline bitboard core_occupied(const core_board *board) {
    return board->by_side[OWN] | board->by_side[ENEMY];
}

/* NO_TYPE for an empty square. */
static inline int core_type_at(const core_board *board, int square) {
    int type = NO_TYPE;
    for (int other = PAWN; other < PIECE_TYPES; other++)
        type -= bb_has(board->by_type[other], square) * (NO_TYPE - other);
    return type;
}

ALWAYS_INLINE void core_look(const core_board *board, int side, core_sight *sight) {
    bitboard occupied = core_occupied(board);
    sight->king = bb_first(core_pieces(board, side, KING));
    sight->king_diagonals = attacks_bishop(sight->king, occupied);
    sight->king_lines = attacks_rook(sight->king, occupied);
    sight->by_type[PAWN] = bb_pawn_attacks(side, core_pieces(board, side, PAWN));
    sight->by_type[KING] = attacks_king(sight->king);
    sight->any = sight->by_type[PAWN] | sight->by_type[KING];
    sight->twice = sight->by_type[PAWN] & sight->by_type[KING];
#pragma GCC unroll 4
    for (int type = KNIGHT; type < KING; type++) {
        bitboard attacks = 0;
        bitboard pieces = core_pieces(board, side, type);
        /* The usual pieces take no branch, since the processor would often guess it wrong. */
#pragma GCC unroll 2
        for (int usual = type == QUEEN ? 1 : 2; usual > 0; usual--) {
            attacks |= attacks_piece(type, bb_first(pieces | bb_square(H8)), occupied) &
                       -(bitboard)(pieces != 0);
            pieces &= pieces - 1;
        }
        while (pieces)
            attacks |= attacks_piece(type, bb_pop(&pieces), occupied);
        sight->by_type[type] = attacks;
        sight->twice |= sight->any & attacks;
        sight->any |= attacks;
    }
}
