/* What the terms share. Each term is an inline function that reads weights only through WEIGH, and
 * eval.c compiles it twice: for play, where the trace is a constant NULL, and for the tuner. */
#pragma once
#include <assert.h>
#include <stdlib.h>

#include "eval/trace.h"

/* Passed by value, so that the compiler sees its constants. */
typedef struct {
    const host_weights *weights;
    eval_trace *trace;
    int us, them;
} scorer;

ALWAYS_INLINE scorer scorer_for(const host_weights *weights, eval_trace *trace, int color) {
    return (scorer){weights, trace, color, color ^ 1};
}

ALWAYS_INLINE score_pair scorer_weigh(scorer side, const score_pair *weight, int count) {
    if (side.trace && count != 0) {
        assert(side.trace->use_count < TRACE_MAX_USES && abs(count) <= INT8_MAX);
        size_t pair = (size_t)((const char *)weight - (const char *)side.weights) / sizeof *weight;
        side.trace->uses[side.trace->use_count++] =
            (weight_use){(uint16_t)pair, (uint8_t)side.us, (int8_t)count};
    }
    return *weight * count;
}

#define WEIGH(side, weight, count) scorer_weigh(side, &(side).weights->weight, count)

/* Filled as the pieces are scored, and read by the terms that follow. */
typedef struct {
    bitboard by_type[COLORS][PIECE_TYPES];
    bitboard any[COLORS];
    bitboard twice[COLORS];
    bitboard king_zone[COLORS];
    score_pair danger[COLORS]; /* to that side's king */
    int king[COLORS];
} attack_map;

#define BB_CENTRE UINT64_C(0x0000001818000000)
#define BB_CENTRE_FILES UINT64_C(0x3C3C3C3C3C3C3C3C)
#define BB_QUEENSIDE UINT64_C(0x0F0F0F0F0F0F0F0F)

/* Ranks `first` to `last`, counted from `color`'s side. */
ALWAYS_INLINE bitboard rank_band(int color, int first, int last) {
    bitboard band = (~(bitboard)0 << (8 * first)) & (~(bitboard)0 >> (8 * (7 - last)));
    return color == WHITE ? band : __builtin_bswap64(band);
}

/* The squares in front of these, as `color` moves. */
ALWAYS_INLINE bitboard front_span(int color, bitboard set) {
    set = bb_forward(color, set);
    set |= color == WHITE ? set << 8 : set >> 8;
    set |= color == WHITE ? set << 16 : set >> 16;
    return set | (color == WHITE ? set << 32 : set >> 32);
}

ALWAYS_INLINE bitboard file_ahead(int color, int square) {
    return color == WHITE ? BB_FILE_A << 8 << square : BB_FILE_H >> 8 >> (63 - square);
}

/* Bit f is set if the set has a square on file f. */
ALWAYS_INLINE bitboard files_of(bitboard set) {
    set |= set >> 32;
    set |= set >> 16;
    return (set | set >> 8) & BB_ROW_1;
}

ALWAYS_INLINE bitboard beside(bitboard set) {
    return bb_east(set) | bb_west(set);
}

ALWAYS_INLINE bitboard same_shade(int square) {
    return bb_has(BB_DARK_SQUARES, square) ? BB_DARK_SQUARES : ~BB_DARK_SQUARES;
}

ALWAYS_INLINE int relative_rank(int color, int square) {
    return square_row(square_relative(color, square));
}

/* For a file or a rank. */
ALWAYS_INLINE int edge_distance(int line) {
    return min_int(line, 7 - line);
}

ALWAYS_INLINE int king_steps(int a, int b) {
    return max_int(abs(square_file(a) - square_file(b)), abs(square_row(a) - square_row(b)));
}

/* Knights, bishops, rooks and queens. */
ALWAYS_INLINE bitboard officers(const position *pos, int color) {
    return pos->by_color[color] & ~(pos->by_type[PAWN] | pos->by_type[KING]);
}
