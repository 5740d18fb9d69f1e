/* Sets of squares, one bit each; a1 is bit 0. */
#pragma once
#include "chess/types.h"

typedef uint64_t bitboard;

#define BB_FILE_A UINT64_C(0x0101010101010101)
#define BB_FILE_H UINT64_C(0x8080808080808080)
#define BB_ROW_1 UINT64_C(0x00000000000000FF)
#define BB_ROW_8 UINT64_C(0xFF00000000000000)
#define BB_DARK_SQUARES UINT64_C(0xAA55AA55AA55AA55)

static inline bitboard bb_square(int square) {
    return (bitboard)1 << square;
}

static inline bitboard bb_file(int file) {
    return BB_FILE_A << file;
}

static inline bitboard bb_row(int row) {
    return BB_ROW_1 << (8 * row);
}

/* The row counted from `color`'s own side. */
static inline bitboard bb_relative_row(int color, int row) {
    return bb_row(row ^ (color * 7));
}

static inline bool bb_has(bitboard set, int square) {
    return set >> square & 1;
}

static inline bool bb_has_several(bitboard set) {
    return (set & (set - 1)) != 0;
}

static inline int bb_count(bitboard set) {
    return __builtin_popcountll(set);
}

/* The lowest and highest square of a set that is not empty. */
static inline int bb_first(bitboard set) {
    return __builtin_ctzll(set);
}

static inline int bb_last(bitboard set) {
    return 63 - __builtin_clzll(set);
}

/* Removes the lowest square and returns it. */
static inline int bb_pop(bitboard *set) {
    int square = bb_first(*set);
    *set &= *set - 1;
    return square;
}

static inline bitboard bb_forward(int color, bitboard set) {
    return color == WHITE ? set << 8 : set >> 8;
}

static inline bitboard bb_east(bitboard set) {
    return (set & ~BB_FILE_H) << 1;
}

static inline bitboard bb_west(bitboard set) {
    return (set & ~BB_FILE_A) >> 1;
}

/* Every square that these pawns attack. */
static inline bitboard bb_pawn_attacks(int color, bitboard pawns) {
    return bb_forward(color, bb_east(pawns) | bb_west(pawns));
}
