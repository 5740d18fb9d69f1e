/* Which squares a piece attacks. The tables are filled before main() and only read afterwards. */
#pragma once
#include "chess/bitboard.h"

typedef struct {
    bitboard blockers; /* the squares whose occupancy matters */
    uint64_t magic;
    const bitboard *attacks;
    uint64_t shift;
} slider_entry;

typedef struct {
    slider_entry bishop[SQUARES];
    slider_entry rook[SQUARES];
    bitboard pawn[COLORS][SQUARES];
    bitboard knight[SQUARES];
    bitboard king[SQUARES];
    bitboard between[SQUARES][SQUARES];
    bitboard line[SQUARES][SQUARES];
    bool use_pext;
} attack_table_set;

extern attack_table_set attack_tables;

/* True where the CPU has PEXT and runs it in a few cycles, which AMD's before Zen 3 do not. */
bool attacks_pext_is_fast(void);

/* Refills the slider tables for one way of indexing them. Start-up picks the faster; tests try
 * both. No other thread may be running. */
void attacks_index_by(bool use_pext);

static inline uint64_t attacks_slider_index(const slider_entry *entry, bitboard occupied) {
#ifdef __x86_64__
    /* Assembly, because the intrinsic would make the whole binary need BMI2. */
    if (__builtin_expect(attack_tables.use_pext, 1)) {
        uint64_t index;
        __asm__ volatile("pextq %2, %1, %0" : "=r"(index) : "r"(occupied), "rm"(entry->blockers));
        return index;
    }
#endif
    return (occupied & entry->blockers) * entry->magic >> entry->shift;
}

static inline bitboard attacks_bishop(int square, bitboard occupied) {
    const slider_entry *entry = &attack_tables.bishop[square];
    return entry->attacks[attacks_slider_index(entry, occupied)];
}

static inline bitboard attacks_rook(int square, bitboard occupied) {
    const slider_entry *entry = &attack_tables.rook[square];
    return entry->attacks[attacks_slider_index(entry, occupied)];
}

static inline bitboard attacks_pawn(int color, int square) {
    return attack_tables.pawn[color][square];
}

static inline bitboard attacks_knight(int square) {
    return attack_tables.knight[square];
}

static inline bitboard attacks_king(int square) {
    return attack_tables.king[square];
}

/* For any type but a pawn. */
static inline bitboard attacks_piece(int type, int square, bitboard occupied) {
    switch (type) {
    case KNIGHT:
        return attacks_knight(square);
    case BISHOP:
        return attacks_bishop(square, occupied);
    case ROOK:
        return attacks_rook(square, occupied);
    case QUEEN:
        return attacks_bishop(square, occupied) | attacks_rook(square, occupied);
    default:
        return attacks_king(square);
    }
}

/* The squares strictly between two on a row, file or diagonal; otherwise empty. */
static inline bitboard attacks_between(int a, int b) {
    return attack_tables.between[a][b];
}

/* The whole row, file or diagonal through two squares; empty if there is none. */
static inline bitboard attacks_line(int a, int b) {
    return attack_tables.line[a][b];
}
