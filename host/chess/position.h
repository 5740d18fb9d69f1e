/* A position and the playing of moves. A position is a plain value: a move makes a new one, so
 * there is no unmake, and a copy can go to another worker or row. */
#pragma once
#include "chess/attacks.h"

typedef struct {
    bitboard by_type[PIECE_TYPES];
    bitboard by_color[COLORS];
    bitboard checkers; /* the pieces that check the side to move */
    bitboard pinned;   /* the mover's pieces that shield their king */
    uint64_t key;      /* pieces, side, castling rights and en passant file */
    uint64_t pawn_key;
    uint64_t piece_key[COLORS]; /* each side's pieces other than pawns */
    uint8_t board[SQUARES];     /* a piece, or NO_PIECE */
    uint8_t side;
    uint8_t castling;   /* CASTLE_* bits */
    uint8_t en_passant; /* the target square only if a legal capture exists, else NO_SQUARE */
    uint8_t rule50;     /* plies since a capture or pawn move; stops at 255 */
    uint32_t fullmove;
    /* For each right that is held, how many files from the corner its rook stands; else 0. */
    uint8_t rook_inset[CASTLING_RIGHTS];
    bool chess960; /* decides how castling is written, in a move and in text */
} position;

static inline bitboard position_occupied(const position *pos) {
    return pos->by_color[WHITE] | pos->by_color[BLACK];
}

static inline bitboard position_pieces(const position *pos, int color, int type) {
    return pos->by_color[color] & pos->by_type[type];
}

static inline int position_king(const position *pos, int color) {
    return bb_first(position_pieces(pos, color, KING));
}

static inline bitboard position_diagonal_sliders(const position *pos) {
    return pos->by_type[BISHOP] | pos->by_type[QUEEN];
}

static inline bitboard position_straight_sliders(const position *pos) {
    return pos->by_type[ROOK] | pos->by_type[QUEEN];
}

/* The pieces of both sides that attack `square`, were `occupied` the blockers. */
static inline bitboard position_attackers(const position *pos, int square, bitboard occupied) {
    return (attacks_pawn(BLACK, square) & position_pieces(pos, WHITE, PAWN)) |
           (attacks_pawn(WHITE, square) & position_pieces(pos, BLACK, PAWN)) |
           (attacks_knight(square) & pos->by_type[KNIGHT]) |
           (attacks_king(square) & pos->by_type[KING]) |
           (attacks_bishop(square, occupied) & position_diagonal_sliders(pos)) |
           (attacks_rook(square, occupied) & position_straight_sliders(pos));
}

/* The square of the rook that a right belongs to. */
static inline int position_castling_rook(const position *pos, int right) {
    int inset = pos->rook_inset[right];
    return square_relative(right / 2, right % 2 ? A1 + inset : H1 - inset);
}

/* In Chess960 either piece may stay put, or land where the other stood: lift both, then place. */
typedef struct {
    int king_from, king_to, rook_from, rook_to;
} castling_squares;

/* What the mover's castling `move` does. */
static inline castling_squares position_castling_squares(const position *pos, chess_move move) {
    bool is_short = move_castles_short(move);
    return (castling_squares){
        .king_from = move_from(move),
        .king_to = square_relative(pos->side, is_short ? G1 : C1),
        .rook_from = position_castling_rook(pos, castling_right(pos->side, is_short)),
        .rook_to = square_relative(pos->side, is_short ? F1 : D1),
    };
}

/* The mover's castling move on one wing, legal or not. It must have that right. */
static inline chess_move position_castling_move(const position *pos, bool is_short) {
    int to = pos->chess960 ? position_castling_rook(pos, castling_right(pos->side, is_short))
                           : square_relative(pos->side, is_short ? G1 : C1);
    return move_make(position_king(pos, pos->side), to, MOVE_CASTLE);
}

/* Whether a side may still castle by Chess960's rules, which the cores do not know. */
static inline bool position_has_chess960_rights(const position *pos) {
    return pos->chess960 && pos->castling;
}

/* The type that `move` takes, or NO_TYPE. */
static inline int position_victim(const position *pos, chess_move move) {
    if (move_kind(move) == MOVE_CASTLE)
        return NO_TYPE;
    return move_kind(move) == MOVE_EN_PASSANT ? PAWN : piece_type(pos->board[move_to(move)]);
}

/* A capture or a promotion to a queen: what quiescence searches. */
static inline bool position_is_noisy(const position *pos, chess_move move) {
    return position_victim(pos, move) != NO_TYPE || move_kind(move) == MOVE_PROMOTE_QUEEN;
}

/* To build a position: clear it, put the pieces, set side, castling, en_passant and the counters,
 * then finish. Each side needs one king. Finishing derives the rest, and drops an en passant
 * square that allows no legal capture. */
void position_clear(position *pos);
void position_put(position *pos, int piece, int square);
void position_finish(position *pos);

/* While building: gives the right to castle with the rook on `square`, which must share its back
 * row with its king. */
void position_allow_castling(position *pos, int square);

/* Chooses how castling is written. A position with a right that ordinary chess lacks stays
 * Chess960. */
void position_set_chess960(position *pos, bool chess960);

/* `move` must be legal, and `next` must not be `pos`. */
void position_play(const position *pos, chess_move move, position *next);

/* Passes the turn, in the same way. The mover must not be in check. */
void position_pass(const position *pos, position *next);

/* Plays a legal move in place. */
void position_advance(position *pos, chess_move move);

/* Swaps the colours and mirrors the rows. */
void position_flip(const position *pos, position *flipped);

/* Whether the mover's pawn on `from` may take en passant without leaving its king attacked. */
bool position_en_passant_is_safe(const position *pos, int from);

/* No series of moves can mate: bare kings, one minor piece, or bishops all on one colour. */
bool position_is_dead(const position *pos);
