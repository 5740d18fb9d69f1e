/* The table addresses here are those of rtl/core/core_terms.sv. */
#include "eval/chip_eval.h"

#include "base/util.h"

/* With more files than this counted, a table entry could overflow its 16 bits. */
enum { FILES_COUNTED_MAX = 5 };

const chip_weights chip_weights_plain = {{
    [CHIP_MATERIAL + PAWN] = {100, 100},
    [CHIP_MATERIAL + KNIGHT] = {300, 300},
    [CHIP_MATERIAL + BISHOP] = {300, 300},
    [CHIP_MATERIAL + ROOK] = {500, 500},
    [CHIP_MATERIAL + QUEEN] = {900, 900},
}};

const chip_weight_group chip_weight_groups[CHIP_GROUP_COUNT] = {
    {"material", CHIP_MATERIAL, 5, 5},
    {"pawn_square", CHIP_SQUARE + (PAWN * SQUARES), SQUARES, 8},
    {"knight_square", CHIP_SQUARE + (KNIGHT * SQUARES), SQUARES, 8},
    {"bishop_square", CHIP_SQUARE + (BISHOP * SQUARES), SQUARES, 8},
    {"rook_square", CHIP_SQUARE + (ROOK * SQUARES), SQUARES, 8},
    {"queen_square", CHIP_SQUARE + (QUEEN * SQUARES), SQUARES, 8},
    {"king_square", CHIP_SQUARE + (KING * SQUARES), SQUARES, 8},
    {"isolated", CHIP_ISOLATED, 1, 1},
    {"doubled", CHIP_DOUBLED, 1, 1},
    {"connected", CHIP_CONNECTED, 1, 1},
    {"passed", CHIP_PASSED, 6, 6},
    {"passed_blocked", CHIP_PASSED_BLOCKED, 1, 1},
    {"bishop_pair", CHIP_BISHOP_PAIR, 1, 1},
    {"rook_open_file", CHIP_ROOK_OPEN_FILE, 1, 1},
    {"shield_near", CHIP_SHIELD_NEAR, 6, 3},
    {"shield_far", CHIP_SHIELD_FAR, 6, 3},
    {"king_open_files", CHIP_KING_OPEN_FILES, 6, 3},
    {"pawn_storm", CHIP_PAWN_STORM, 2, 2},
    {"tempo", CHIP_TEMPO, 1, 1},
};

/* Receives features: sums their weights, or else lists them. */
typedef struct {
    const chip_weights *weights;
    chip_features *list;
    int sign;
    int mg, eg;
} tally;

ALWAYS_INLINE void add(tally *sum, int index, int count) {
    count *= sum->sign;
    if (!sum->list) {
        sum->mg += sum->weights->weight[index].mg * count;
        sum->eg += sum->weights->weight[index].eg * count;
    } else if (count) {
        sum->list->items[sum->list->length].index = (int16_t)index;
        sum->list->items[sum->list->length++].count = (int16_t)count;
    }
}

ALWAYS_INLINE void add_piece(tally *sum, int type, int square) {
    if (type != KING)
        add(sum, CHIP_MATERIAL + type, 1);
    add(sum, CHIP_SQUARE + type * SQUARES + square, 1);
}

ALWAYS_INLINE void add_pawns(tally *sum, int address) {
    for (int term = 0; term < 3; term++)
        add(sum, CHIP_ISOLATED + term, min_int(address >> (3 * term) & 7, FILES_COUNTED_MAX));
}

/* One weight for each bit of the address. */
ALWAYS_INLINE void add_passers(tally *sum, int address) {
    for (bitboard bits = (bitboard)address; bits;)
        add(sum, CHIP_PASSED + bb_pop(&bits), 1);
}

ALWAYS_INLINE void add_king(tally *sum, int address) {
    int enemy_queen = address >> 7 & 1;
    for (int term = 0; term < 3; term++) {
        int count = address >> (2 * term) & 3;
        if (count)
            add(sum, CHIP_SHIELD_NEAR + 6 * term + 3 * enemy_queen + count - 1, 1);
    }
    add(sum, CHIP_PAWN_STORM + enemy_queen, address >> 6 & 1);
    add(sum, CHIP_TEMPO, address >> 8);
}

static inline bitboard fill_south(bitboard set) {
    set |= set >> 8;
    set |= set >> 16;
    return set | set >> 32;
}

static inline bitboard files_of(bitboard set) {
    return fill_south(set) & BB_RANK_1;
}

static inline bitboard beside(bitboard set) {
    return bb_east(set) | bb_west(set);
}

static inline int count_files(bitboard set) {
    return min_int(bb_count(files_of(set)), 7);
}

/* The set as `color` sees it, so that its pawns move north. */
static inline bitboard view(int color, bitboard set) {
    return color == WHITE ? set : __builtin_bswap64(set);
}

static inline int pawns_address(bitboard pawns) {
    bitboard files = files_of(pawns);
    return count_files(files & ~beside(files)) | count_files(pawns & fill_south(pawns >> 8)) << 3 |
           count_files(pawns & beside(pawns | pawns << 8)) << 6;
}

static inline int passers_address(const position *pos, int color, bitboard pawns,
                                  bitboard enemy_pawns) {
    bitboard passed = pawns & ~fill_south((enemy_pawns | beside(enemy_pawns)) >> 8);
    int address = 0;
    for (bitboard rest = passed & ~(BB_RANK_1 | BB_RANK_8); rest;)
        address |= 1 << (square_rank(bb_pop(&rest)) - 1);
    bitboard bishops = position_pieces(pos, color, BISHOP);
    bool blocked = passed << 8 & view(color, position_occupied(pos));
    bool pair = (bishops & BB_DARK_SQUARES) && (bishops & ~BB_DARK_SQUARES);
    bool open_rook = files_of(position_pieces(pos, color, ROOK)) & ~files_of(pawns);
    return address | blocked << 6 | pair << 7 | open_rook << 8;
}

static inline int king_address(const position *pos, int color, bitboard pawns,
                               bitboard enemy_pawns) {
    bitboard king = view(color, position_pieces(pos, color, KING));
    bitboard row = king | beside(king);
    bool storm = (row << 8 | row << 16 | row << 24) & enemy_pawns;
    bool enemy_queen = position_pieces(pos, !color, QUEEN);
    return bb_count(row << 8 & pawns) | bb_count(row << 16 & pawns) << 2 |
           bb_count(files_of(row) & ~files_of(pawns)) << 4 | storm << 6 | enemy_queen << 7 |
           (pos->side == color) << 8;
}

ALWAYS_INLINE void add_position(tally *sum, const position *pos) {
    for (int color = WHITE; color < COLORS; color++) {
        sum->sign = color == pos->side ? 1 : -1;
        for (bitboard pieces = pos->by_color[color]; pieces;) {
            int square = bb_pop(&pieces);
            add_piece(sum, piece_type(pos->board[square]), square_relative(color, square));
        }
        bitboard pawns = view(color, position_pieces(pos, color, PAWN));
        bitboard enemy_pawns = view(color, position_pieces(pos, !color, PAWN));
        add_pawns(sum, pawns_address(pawns));
        add_passers(sum, passers_address(pos, color, pawns, enemy_pawns));
        add_king(sum, king_address(pos, color, pawns, enemy_pawns));
    }
}

static inline int phase_of(const position *pos) {
    int phase = bb_count(pos->by_type[KNIGHT] | pos->by_type[BISHOP]) +
                3 * bb_count(pos->by_type[ROOK]) + 6 * bb_count(pos->by_type[QUEEN]);
    return min_int(phase, CHIP_PHASE_MAX);
}

CPU_CLONES int chip_eval(const chip_weights *weights, const position *pos) {
    tally sum = {.weights = weights};
    add_position(&sum, pos);
    int phase = phase_of(pos);
    int blend = sum.mg * phase + sum.eg * (CHIP_PHASE_MAX - phase);
    int rounded_down = (blend - (blend & (CHIP_PHASE_MAX - 1))) / CHIP_PHASE_MAX;
    return clamp_int(rounded_down, -SCORE_EVAL_MAX, SCORE_EVAL_MAX);
}

void chip_eval_features(const position *pos, chip_features *features) {
    features->phase = phase_of(pos);
    features->length = 0;
    tally sum = {.list = features};
    add_position(&sum, pos);
}

chip_weight chip_table_entry(const chip_weights *weights, int table, int address) {
    tally sum = {.weights = weights, .sign = 1};
    if (table == CHIP_TABLE_PAWNS)
        add_pawns(&sum, address);
    else if (table == CHIP_TABLE_PASSERS)
        add_passers(&sum, address);
    else if (table == CHIP_TABLE_KING)
        add_king(&sum, address);
    else if (address < PIECE_TYPES * SQUARES)
        add_piece(&sum, address / SQUARES, address % SQUARES);
    return (chip_weight){(int16_t)sum.mg, (int16_t)sum.eg};
}
