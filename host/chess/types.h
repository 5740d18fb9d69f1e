/* The words of chess: colours, pieces, squares, moves and scores. */
#pragma once
#include <stdbool.h>
#include <stdint.h>

enum { WHITE, BLACK, COLORS };
enum { PAWN, KNIGHT, BISHOP, ROOK, QUEEN, KING, PIECE_TYPES, NO_TYPE = PIECE_TYPES };

/* A piece is its type times two, plus its colour. The type of NO_PIECE is NO_TYPE. */
enum { PIECES = 12, NO_PIECE = PIECES };

static inline int piece_make(int color, int type) {
    return type * 2 + color;
}

static inline int piece_type(int piece) {
    return piece >> 1;
}

static inline int piece_color(int piece) {
    return piece & 1;
}

/* Squares run from a1 = 0, b1 = 1 to h8 = 63. Files and rows run from 0 to 7. */
enum { A1, B1, C1, D1, E1, F1, G1, H1 };
enum { A8 = 56, B8, C8, D8, E8, F8, G8, H8, SQUARES, NO_SQUARE = SQUARES };

static inline int square_make(int file, int row) {
    return row * 8 + file;
}

static inline int square_file(int square) {
    return square & 7;
}

static inline int square_row(int square) {
    return square >> 3;
}

/* The square as `color` sees it: Black's back row becomes the first. */
static inline int square_relative(int color, int square) {
    return square ^ (color * 56);
}

/* What a pawn of `color` adds to its square with one step. */
static inline int pawn_step(int color) {
    return color == WHITE ? 8 : -8;
}

enum {
    CASTLE_WHITE_SHORT = 1,
    CASTLE_WHITE_LONG = 2,
    CASTLE_BLACK_SHORT = 4,
    CASTLE_BLACK_LONG = 8,
};

/* A castling right's number is that of its bit. */
enum { CASTLING_RIGHTS = 4 };

static inline int castling_right(int color, bool is_short) {
    return 2 * color + !is_short;
}

/* Bits 0-5 from, 6-11 to, 12-14 kind. Castling has the squares that UCI gives it: the king's move
 * (e1g1), or in Chess960 the king's and its rook's (e1h1). */
typedef uint16_t chess_move;

enum { MOVE_NONE = 0, MOVES_MAX = 256 };
enum {
    MOVE_NORMAL,
    MOVE_CASTLE,
    MOVE_EN_PASSANT,
    MOVE_PROMOTE_KNIGHT = 4,
    MOVE_PROMOTE_BISHOP,
    MOVE_PROMOTE_ROOK,
    MOVE_PROMOTE_QUEEN,
};

static inline chess_move move_make(int from, int to, int kind) {
    return (chess_move)(from | to << 6 | kind << 12);
}

static inline int move_from(chess_move move) {
    return move & 63;
}

static inline int move_to(chess_move move) {
    return move >> 6 & 63;
}

static inline int move_kind(chess_move move) {
    return move >> 12;
}

static inline bool move_is_promotion(chess_move move) {
    return move_kind(move) >= MOVE_PROMOTE_KNIGHT;
}

/* The new piece's type. Only for a promotion. */
static inline int move_promoted_type(chess_move move) {
    return move_kind(move) - MOVE_PROMOTE_KNIGHT + KNIGHT;
}

/* Only for castling. */
static inline bool move_castles_short(chess_move move) {
    return move_to(move) > move_from(move);
}

static inline bool move_is_among(chess_move move, const chess_move *moves, int count) {
    for (int i = 0; i < count; i++)
        if (moves[i] == move)
            return true;
    return false;
}

/* Scores are centipawns for the side to move. Mating in n plies is SCORE_MATE - n. */
enum {
    SCORE_DRAW = 0,
    SCORE_EVAL_MAX = 20000, /* no evaluation goes past this */
    SCORE_MATE_MIN = 31000, /* every mate scores at least this */
    SCORE_MATE = 32000,
    SCORE_INFINITE = 32001,
    SCORE_NONE = 32002,
};

static inline bool score_is_mate(int score) {
    return score >= SCORE_MATE_MIN || score <= -SCORE_MATE_MIN;
}

/* Moves to mate as UCI counts them: negative when the mover is losing. */
static inline int score_mate_moves(int score) {
    return score > 0 ? (SCORE_MATE - score + 1) / 2 : -(SCORE_MATE + score) / 2;
}
