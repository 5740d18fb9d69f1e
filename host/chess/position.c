#include "chess/position.h"

#include <string.h>

#include "base/util.h"
#include "chess/zobrist.h"

enum {
    WHITE_RIGHTS = CASTLE_WHITE_SHORT | CASTLE_WHITE_LONG,
    BLACK_RIGHTS = CASTLE_BLACK_SHORT | CASTLE_BLACK_LONG,
};

#define WHOLE_ROW(value) value, value, value, value, value, value, value, value

/* The rights that may end when a move leaves or reaches a square. */
static const uint8_t rights_near[SQUARES] = {
    [A1] = WHOLE_ROW(WHITE_RIGHTS),
    [A8] = WHOLE_ROW(BLACK_RIGHTS),
};

/* Adds the piece to the sets and keys, or takes it out of them. */
ALWAYS_INLINE void toggle(position *pos, int piece, bitboard squares, uint64_t key) {
    pos->by_type[piece_type(piece)] ^= squares;
    pos->by_color[piece_color(piece)] ^= squares;
    pos->key ^= key;
    uint64_t as_pawn = piece_type(piece) == PAWN ? key : 0;
    pos->pawn_key ^= as_pawn;
    pos->piece_key[piece_color(piece)] ^= key ^ as_pawn;
}

ALWAYS_INLINE void put(position *pos, int piece, int square) {
    toggle(pos, piece, bb_square(square), zobrist.piece[piece][square]);
    pos->board[square] = (uint8_t)piece;
}

ALWAYS_INLINE void take(position *pos, int piece, int square) {
    toggle(pos, piece, bb_square(square), zobrist.piece[piece][square]);
    pos->board[square] = NO_PIECE;
}

ALWAYS_INLINE void shift(position *pos, int piece, int from, int to) {
    toggle(pos, piece, bb_square(from) | bb_square(to),
           zobrist.piece[piece][from] ^ zobrist.piece[piece][to]);
    pos->board[from] = NO_PIECE;
    pos->board[to] = (uint8_t)piece;
}

ALWAYS_INLINE void find_checks_and_pins(position *pos, int us) {
    int king = position_king(pos, us);
    bitboard enemies = pos->by_color[!us];
    bitboard occupied = position_occupied(pos);
    bitboard checkers = enemies & ((attacks_pawn(us, king) & pos->by_type[PAWN]) |
                                   (attacks_knight(king) & pos->by_type[KNIGHT]));
    bitboard aimed = enemies & ((attacks_bishop(king, enemies) & position_diagonal_sliders(pos)) |
                                (attacks_rook(king, enemies) & position_straight_sliders(pos)));
    bitboard pinned = 0;
    while (aimed) {
        int slider = bb_pop(&aimed);
        bitboard shield = attacks_between(king, slider) & occupied;
        if (!shield)
            checkers |= bb_square(slider);
        else if (!bb_has_several(shield))
            pinned |= shield;
    }
    pos->checkers = checkers;
    pos->pinned = pinned;
}

bool position_en_passant_is_safe(const position *pos, int from) {
    int us = pos->side;
    bitboard victim = bb_square(pos->en_passant - pawn_step(us));
    bitboard occupied =
        (position_occupied(pos) ^ bb_square(from) ^ victim) | bb_square(pos->en_passant);
    return !(position_attackers(pos, position_king(pos, us), occupied) & pos->by_color[!us] &
             ~victim);
}

/* Two positions repeat only if the same captures are legal, so an unusable square is dropped. */
static void offer_en_passant(position *pos, int target) {
    pos->en_passant = (uint8_t)target;
    bitboard takers = attacks_pawn(!pos->side, target) & position_pieces(pos, pos->side, PAWN);
    while (takers) {
        if (position_en_passant_is_safe(pos, bb_pop(&takers))) {
            pos->key ^= zobrist.en_passant_file[square_file(target)];
            return;
        }
    }
    pos->en_passant = NO_SQUARE;
}

void position_clear(position *pos) {
    memset(pos, 0, sizeof *pos); /* the padding too, since positions are sent as bytes */
    pos->en_passant = NO_SQUARE;
    pos->fullmove = 1;
    memset(pos->board, NO_PIECE, sizeof pos->board);
}

void position_put(position *pos, int piece, int square) {
    put(pos, piece, square);
}

void position_allow_castling(position *pos, int square) {
    int color = piece_color(pos->board[square]);
    bool is_short = square > position_king(pos, color);
    int right = castling_right(color, is_short);
    pos->castling |= (uint8_t)(1 << right);
    pos->rook_inset[right] = (uint8_t)(is_short ? 7 - square_file(square) : square_file(square));
}

void position_set_chess960(position *pos, bool chess960) {
    for (int right = 0; right < CASTLING_RIGHTS; right++)
        if (pos->castling >> right & 1)
            chess960 |= pos->rook_inset[right] ||
                        position_king(pos, right / 2) != square_relative(right / 2, E1);
    pos->chess960 = chess960;
}

void position_finish(position *pos) {
    pos->key = pos->pawn_key ^ pos->piece_key[WHITE] ^ pos->piece_key[BLACK] ^
               zobrist.castling[pos->castling] ^ (pos->side == BLACK ? zobrist.black_to_move : 0);
    if (pos->en_passant != NO_SQUARE)
        offer_en_passant(pos, pos->en_passant);
    find_checks_and_pins(pos, pos->side);
}

ALWAYS_INLINE void hand_over_turn(const position *pos, position *next) {
    *next = *pos;
    next->side ^= 1;
    next->key ^= zobrist.black_to_move;
    next->fullmove += pos->side;
    next->rule50 += pos->rule50 < UINT8_MAX;
    if (pos->en_passant != NO_SQUARE) {
        next->key ^= zobrist.en_passant_file[square_file(pos->en_passant)];
        next->en_passant = NO_SQUARE;
    }
}

ALWAYS_INLINE void finish_special_move(position *next, int us, chess_move move) {
    int to = move_to(move);
    if (move_kind(move) == MOVE_EN_PASSANT) {
        take(next, piece_make(!us, PAWN), to - pawn_step(us));
    } else {
        take(next, piece_make(us, PAWN), to);
        put(next, piece_make(us, move_promoted_type(move)), to);
    }
}

static void castle(const position *pos, chess_move move, position *next) {
    castling_squares squares = position_castling_squares(pos, move);
    take(next, piece_make(pos->side, KING), squares.king_from);
    take(next, piece_make(pos->side, ROOK), squares.rook_from);
    put(next, piece_make(pos->side, KING), squares.king_to);
    put(next, piece_make(pos->side, ROOK), squares.rook_to);
}

/* Of the rights `at_risk`, ends those whose king or rook the move touches. */
ALWAYS_INLINE void end_rights(const position *pos, bitboard touched, bitboard at_risk,
                              position *next) {
    if (!(touched & (pos->by_type[KING] | pos->by_type[ROOK])))
        return;
    while (at_risk) {
        int right = bb_pop(&at_risk);
        if (touched & (position_pieces(pos, right / 2, KING) |
                       bb_square(position_castling_rook(pos, right)))) {
            next->castling ^= (uint8_t)(1 << right);
            next->rook_inset[right] = 0;
            next->key ^= zobrist.castling_right[right];
        }
    }
}

CPU_CLONES void position_play(const position *pos, chess_move move, position *next) {
    int us = pos->side;
    int from = move_from(move);
    int to = move_to(move);
    int piece = pos->board[from];
    int victim = pos->board[to];

    hand_over_turn(pos, next);
    if (move_kind(move) == MOVE_CASTLE) {
        castle(pos, move, next);
    } else {
        if (victim != NO_PIECE) {
            take(next, victim, to);
            next->rule50 = 0;
        }
        shift(next, piece, from, to);
        if (move_kind(move) != MOVE_NORMAL)
            finish_special_move(next, us, move);
    }

    bitboard at_risk = pos->castling & (rights_near[from] | rights_near[to]);
    if (at_risk)
        end_rights(pos, bb_square(from) | bb_square(to), at_risk, next);

    if (piece_type(piece) == PAWN) {
        next->rule50 = 0;
        int passed = (from + to) / 2;
        if ((from ^ to) == 16 && (attacks_pawn(us, passed) & position_pieces(pos, !us, PAWN)))
            offer_en_passant(next, passed);
    }
    find_checks_and_pins(next, !us);
}

CPU_CLONES void position_pass(const position *pos, position *next) {
    hand_over_turn(pos, next);
    find_checks_and_pins(next, next->side);
}

void position_advance(position *pos, chess_move move) {
    position before = *pos;
    position_play(&before, move, pos);
}

void position_flip(const position *pos, position *flipped) {
    position mirror;
    position_clear(&mirror);
    for (bitboard pieces = position_occupied(pos); pieces;) {
        int square = bb_pop(&pieces);
        put(&mirror, pos->board[square] ^ 1, square_relative(BLACK, square));
    }
    mirror.side = !pos->side;
    mirror.castling = (uint8_t)((pos->castling & 3) << 2 | pos->castling >> 2);
    for (int right = 0; right < CASTLING_RIGHTS; right++)
        mirror.rook_inset[right ^ 2] = pos->rook_inset[right];
    mirror.chess960 = pos->chess960;
    if (pos->en_passant != NO_SQUARE)
        mirror.en_passant = (uint8_t)square_relative(BLACK, pos->en_passant);
    mirror.rule50 = pos->rule50;
    mirror.fullmove = pos->fullmove;
    position_finish(&mirror);
    *flipped = mirror;
}

bool position_is_dead(const position *pos) {
    if (pos->by_type[PAWN] | position_straight_sliders(pos))
        return false;
    bitboard bishops = pos->by_type[BISHOP];
    if (pos->by_type[KNIGHT])
        return !bb_has_several(pos->by_type[KNIGHT] | bishops);
    return !(bishops & BB_DARK_SQUARES) || !(bishops & ~BB_DARK_SQUARES);
}
