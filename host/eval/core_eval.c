#include "eval/core_eval.h"

#include "eval/core_network.h"
#include "eval/core_terms.h"

/* With more files than this counted, a table entry could overflow its 16 bits. */
enum { FILES_COUNTED_MAX = 5 };

const core_weights core_weights_plain = {.weight = {
                                             [CORE_MATERIAL + PAWN] = {100, 100},
                                             [CORE_MATERIAL + KNIGHT] = {300, 300},
                                             [CORE_MATERIAL + BISHOP] = {300, 300},
                                             [CORE_MATERIAL + ROOK] = {500, 500},
                                             [CORE_MATERIAL + QUEEN] = {900, 900},
                                         }};

void core_weights_shrink(const core_weights *full, core_weights *small) {
    *small = core_weights_plain;
    for (int i = CORE_SQUARE; i < CORE_SQUARE + PIECE_TYPES * SQUARES; i++)
        small->weight[i] = full->weight[i];
}

const core_weight_group core_weight_groups[CORE_GROUP_COUNT] = {
    {"material", CORE_MATERIAL, 5, 5},
    {"pawn_square", CORE_SQUARE + (PAWN * SQUARES), SQUARES, 8},
    {"knight_square", CORE_SQUARE + (KNIGHT * SQUARES), SQUARES, 8},
    {"bishop_square", CORE_SQUARE + (BISHOP * SQUARES), SQUARES, 8},
    {"rook_square", CORE_SQUARE + (ROOK * SQUARES), SQUARES, 8},
    {"queen_square", CORE_SQUARE + (QUEEN * SQUARES), SQUARES, 8},
    {"king_square", CORE_SQUARE + (KING * SQUARES), SQUARES, 8},
    {"isolated", CORE_ISOLATED, 1, 1},
    {"doubled", CORE_DOUBLED, 1, 1},
    {"connected", CORE_CONNECTED, 1, 1},
    {"passed", CORE_PASSED, 6, 6},
    {"passed_blocked", CORE_PASSED_BLOCKED, 1, 1},
    {"bishop_pair", CORE_BISHOP_PAIR, 1, 1},
    {"rook_open_file", CORE_ROOK_OPEN_FILE, 1, 1},
    {"shield_near", CORE_SHIELD_NEAR, 6, 3},
    {"shield_far", CORE_SHIELD_FAR, 6, 3},
    {"king_open_files", CORE_KING_OPEN_FILES, 6, 3},
    {"pawn_storm", CORE_PAWN_STORM, 2, 2},
    {"tempo", CORE_TEMPO, 1, 1},
    {"race", CORE_RACE, CORE_TABLE_ENTRIES, 8},
    {"forces", CORE_FORCES, CORE_TABLE_ENTRIES, 8},
    {"knights", CORE_KNIGHTS, CORE_TABLE_ENTRIES, 8},
    {"bishops", CORE_BISHOPS, CORE_TABLE_ENTRIES, 8},
    {"rooks", CORE_ROOKS, CORE_TABLE_ENTRIES, 8},
    {"queens", CORE_QUEENS, CORE_TABLE_ENTRIES, 8},
    {"threats", CORE_THREATS, CORE_TABLE_ENTRIES, 8},
    {"danger", CORE_DANGER, CORE_TABLE_ENTRIES, 8},
};

/* Receives features: sums their weights, or else lists them. */
typedef struct {
    const core_weights *weights;
    core_features *list;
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
        add(sum, CORE_MATERIAL + type, 1);
    add(sum, CORE_SQUARE + type * SQUARES + square, 1);
}

ALWAYS_INLINE void add_pawns(tally *sum, int address) {
    for (int term = 0; term < 3; term++)
        add(sum, CORE_ISOLATED + term, min_int(address >> (3 * term) & 7, FILES_COUNTED_MAX));
}

/* One weight for each bit of the address. */
ALWAYS_INLINE void add_passers(tally *sum, int address) {
    for (bitboard bits = (bitboard)address; bits;)
        add(sum, CORE_PASSED + bb_pop(&bits), 1);
}

ALWAYS_INLINE void add_king(tally *sum, int address) {
    int enemy_queen = address >> 7 & 1;
    for (int term = 0; term < 3; term++) {
        int count = address >> (2 * term) & 3;
        if (count)
            add(sum, CORE_SHIELD_NEAR + 6 * term + 3 * enemy_queen + count - 1, 1);
    }
    add(sum, CORE_PAWN_STORM + enemy_queen, address >> 6 & 1);
    add(sum, CORE_TEMPO, address >> 8);
}

ALWAYS_INLINE void add_entry(tally *sum, int table, int address) {
    switch (table) {
    case CORE_TABLE_PIECES:
        if (address < PIECE_TYPES * SQUARES)
            add_piece(sum, address / SQUARES, address % SQUARES);
        break;
    case CORE_TABLE_PAWNS:
        add_pawns(sum, address);
        break;
    case CORE_TABLE_PASSERS:
        add_passers(sum, address);
        break;
    case CORE_TABLE_KING:
        add_king(sum, address);
        break;
    default:
        add(sum, CORE_RACE + (table - CORE_TABLE_RACE) * CORE_TABLE_ENTRIES + address, 1);
    }
}

CPU_CLONES void core_read_position(const position *pos, core_reading *reading) {
    core_board board = core_board_of(pos);
    core_sight sights[COLORS];
    reading->input_count = 0;
#pragma GCC unroll 2
    for (int side = OWN; side <= ENEMY; side++) {
        core_look(&board, side, &sights[side]);
        reading->force[side] = core_force(&board, side);
    }
#pragma GCC unroll 2
    for (int side = OWN; side <= ENEMY; side++)
        reading->scale_addresses[side] =
            core_addresses(&board, sights, reading->force, side, reading->addresses[side]);
    for (bitboard pieces = position_occupied(pos); pieces;) {
        int square = bb_pop(&pieces);
        int piece = pos->board[square];
        reading->inputs[reading->input_count++] = (uint16_t)core_input(
            piece_color(piece) != pos->side, piece_type(piece), square_relative(pos->side, square));
    }
}

ALWAYS_INLINE void add_reading(tally *sum, const core_reading *reading) {
    for (int i = 0; i < reading->input_count; i++) {
        int input = reading->inputs[i];
        bool is_own = input < CORE_INPUTS / 2;
        int address = is_own ? input : core_input_turned(input);
        sum->sign = is_own ? 1 : -1;
        add_piece(sum, address / SQUARES, address % SQUARES);
    }
    for (int side = OWN; side <= ENEMY; side++) {
        sum->sign = side == OWN ? 1 : -1;
#pragma GCC unroll 16
        for (int table = CORE_TABLE_PAWNS; table < CORE_TABLES; table++)
            add_entry(sum, table, reading->addresses[side][table]);
    }
}

CPU_CLONES int core_eval(const core_weights *weights, const position *pos) {
    core_reading reading;
    core_read_position(pos, &reading);
    tally sum = {.weights = weights};
    add_reading(&sum, &reading);
    return core_blend(sum.mg, sum.eg, reading.force,
                      core_network_run(weights, reading.inputs, reading.input_count),
                      weights->scale, reading.scale_addresses);
}

void core_eval_features(const position *pos, core_features *features) {
    core_reading reading;
    core_read_position(pos, &reading);
    features->phase = min_int(reading.force[OWN] + reading.force[ENEMY], CORE_PHASE_MAX);
    features->length = 0;
    add_reading(&(tally){.list = features}, &reading);
}

core_weight core_table_entry(const core_weights *weights, int table, int address) {
    tally sum = {.weights = weights, .sign = 1};
    add_entry(&sum, table, address);
    return (core_weight){(int16_t)sum.mg, (int16_t)sum.eg};
}

void core_table_features(int table, int address, core_features *features) {
    features->length = 0;
    add_entry(&(tally){.list = features, .sign = 1}, table, address);
}
