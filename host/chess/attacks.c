#include "chess/attacks.h"

#ifdef __x86_64__
#include <cpuid.h>
#endif

#include "base/huge_pages.h"
#include "base/random.h"

enum { SLIDER_ATTACK_SETS = 5248 + 102400, BLOCKER_SETS_MAX = 4096 };

typedef struct {
    int file, row;
} step;

static const step diagonal_steps[4] = {{1, 1}, {1, -1}, {-1, 1}, {-1, -1}};
static const step straight_steps[4] = {{1, 0}, {-1, 0}, {0, 1}, {0, -1}};
static const step knight_steps[8] = {{1, 2},   {2, 1},   {2, -1}, {1, -2},
                                     {-1, -2}, {-2, -1}, {-2, 1}, {-1, 2}};

attack_table_set attack_tables;
static bitboard *slider_attacks;

/* Follows each step until the edge or a piece stops it. */
static bitboard walk(int square, bitboard occupied, const step *steps, int step_count) {
    bitboard reached = 0;
    for (int i = 0; i < step_count; i++) {
        int file = square_file(square) + steps[i].file;
        int row = square_row(square) + steps[i].row;
        for (; file >= 0 && file < 8 && row >= 0 && row < 8;
             file += steps[i].file, row += steps[i].row) {
            reached |= bb_square(square_make(file, row));
            if (bb_has(occupied, square_make(file, row)))
                break;
        }
    }
    return reached;
}

typedef struct {
    int count;
    bitboard occupied[BLOCKER_SETS_MAX];
    bitboard attacks[BLOCKER_SETS_MAX];
} blocker_sets;

static bool magic_works(const slider_entry *entry, const blocker_sets *sets, bitboard *table) {
    uint64_t used[BLOCKER_SETS_MAX / 64] = {0};
    for (int i = 0; i < sets->count; i++) {
        uint64_t index = attacks_slider_index(entry, sets->occupied[i]);
        if (bb_has(used[index / 64], (int)(index % 64)) && table[index] != sets->attacks[i])
            return false;
        used[index / 64] |= bb_square((int)(index % 64));
        table[index] = sets->attacks[i];
    }
    return true;
}

/* Fills one square's part of the table, and returns where the next begins. */
static bitboard *fill_slider(slider_entry *entry, int square, const step *steps, bitboard *table) {
    bitboard edges = ((BB_ROW_1 | BB_ROW_8) & ~bb_row(square_row(square))) |
                     ((BB_FILE_A | BB_FILE_H) & ~bb_file(square_file(square)));
    entry->blockers = walk(square, 0, steps, 4) & ~edges;
    entry->shift = 64 - (uint64_t)bb_count(entry->blockers);
    entry->attacks = table;

    blocker_sets sets;
    sets.count = 0;
    bitboard subset = 0;
    do {
        sets.occupied[sets.count] = subset;
        sets.attacks[sets.count++] = walk(square, subset, steps, 4);
        subset = (subset - entry->blockers) & entry->blockers;
    } while (subset);

    /* Sparse numbers make good magics. With PEXT, the first try always works. */
    rng random = {(uint64_t)square};
    do {
        do {
            entry->magic = UINT64_MAX;
            for (int i = 0; i < 3; i++)
                entry->magic &= rng_next(&random);
        } while (bb_count(entry->blockers * entry->magic >> 56) < 6);
    } while (!magic_works(entry, &sets, table));
    return table + sets.count;
}

bool attacks_pext_is_fast(void) {
#ifdef __x86_64__
    enum { FAMILY_ZEN_3 = 0x19 };
    unsigned a, b, c, d;
    if (!__get_cpuid_count(7, 0, &a, &b, &c, &d) || !(b & bit_BMI2))
        return false;
    __get_cpuid(0, &a, &b, &c, &d);
    if (b == signature_INTEL_ebx)
        return true;
    __get_cpuid(1, &a, &b, &c, &d);
    return (a >> 8 & 0xF) + (a >> 20 & 0xFF) >= FAMILY_ZEN_3;
#else
    return false;
#endif
}

void attacks_index_by(bool use_pext) {
    attack_tables.use_pext = use_pext;
    bitboard *table = slider_attacks;
    for (int square = 0; square < SQUARES; square++) {
        table = fill_slider(&attack_tables.bishop[square], square, diagonal_steps, table);
        table = fill_slider(&attack_tables.rook[square], square, straight_steps, table);
    }
}

static void fill_lines(int a, int b) {
    for (int type = BISHOP; type <= ROOK; type++) {
        if (!bb_has(attacks_piece(type, a, 0), b))
            continue;
        attack_tables.line[a][b] =
            (attacks_piece(type, a, 0) & attacks_piece(type, b, 0)) | bb_square(a) | bb_square(b);
        attack_tables.between[a][b] =
            attacks_piece(type, a, bb_square(b)) & attacks_piece(type, b, bb_square(a));
    }
}

__attribute__((constructor(101))) static void fill_tables(void) {
    static bitboard in_small_pages[SLIDER_ATTACK_SETS];
    slider_attacks = huge_pages_alloc(sizeof in_small_pages);
    if (!slider_attacks)
        slider_attacks = in_small_pages;
    attacks_index_by(attacks_pext_is_fast());
    for (int square = 0; square < SQUARES; square++) {
        for (int color = WHITE; color < COLORS; color++)
            attack_tables.pawn[color][square] = bb_pawn_attacks(color, bb_square(square));
        attack_tables.knight[square] = walk(square, UINT64_MAX, knight_steps, 8);
        attack_tables.king[square] = attacks_piece(QUEEN, square, UINT64_MAX);
        for (int other = 0; other < SQUARES; other++)
            fill_lines(square, other);
    }
}
