#include "eval/chip_eval.h"

#include "eval/chip_terms.h"

/* With more files than this counted, a table entry could overflow its 16 bits. */
enum { FILES_COUNTED_MAX = 5 };

const chip_weights chip_weights_plain = {.weight = {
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
    {"race", CHIP_RACE, CHIP_TABLE_ENTRIES, 8},
    {"forces", CHIP_FORCES, CHIP_TABLE_ENTRIES, 8},
    {"knights", CHIP_KNIGHTS, CHIP_TABLE_ENTRIES, 8},
    {"bishops", CHIP_BISHOPS, CHIP_TABLE_ENTRIES, 8},
    {"rooks", CHIP_ROOKS, CHIP_TABLE_ENTRIES, 8},
    {"queens", CHIP_QUEENS, CHIP_TABLE_ENTRIES, 8},
    {"threats", CHIP_THREATS, CHIP_TABLE_ENTRIES, 8},
    {"danger", CHIP_DANGER, CHIP_TABLE_ENTRIES, 8},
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

ALWAYS_INLINE void add_entry(tally *sum, int table, int address) {
    switch (table) {
    case CHIP_TABLE_PIECES:
        if (address < PIECE_TYPES * SQUARES)
            add_piece(sum, address / SQUARES, address % SQUARES);
        break;
    case CHIP_TABLE_PAWNS:
        add_pawns(sum, address);
        break;
    case CHIP_TABLE_PASSERS:
        add_passers(sum, address);
        break;
    case CHIP_TABLE_KING:
        add_king(sum, address);
        break;
    default:
        add(sum, CHIP_RACE + (table - CHIP_TABLE_RACE) * CHIP_TABLE_ENTRIES + address, 1);
    }
}

CPU_CLONES void chip_read_position(const position *pos, chip_reading *reading) {
    chip_board board = chip_board_of(pos);
    chip_sight sights[COLORS];
    reading->input_count = 0;
#pragma GCC unroll 2
    for (int side = OWN; side <= ENEMY; side++) {
        chip_look(&board, side, &sights[side]);
        reading->force[side] = chip_force(&board, side);
    }
#pragma GCC unroll 2
    for (int side = OWN; side <= ENEMY; side++)
        reading->scale_addresses[side] =
            chip_addresses(&board, sights, reading->force, side, reading->addresses[side]);
    for (bitboard pieces = position_occupied(pos); pieces;) {
        int square = bb_pop(&pieces);
        int piece = pos->board[square];
        reading->inputs[reading->input_count++] = (uint16_t)chip_input(
            piece_color(piece) != pos->side, piece_type(piece), square_relative(pos->side, square));
    }
}

ALWAYS_INLINE void add_reading(tally *sum, const chip_reading *reading) {
    for (int i = 0; i < reading->input_count; i++) {
        int input = reading->inputs[i];
        bool is_own = input < CHIP_INPUTS / 2;
        int address = is_own ? input : chip_input_turned(input);
        sum->sign = is_own ? 1 : -1;
        add_piece(sum, address / SQUARES, address % SQUARES);
    }
    for (int side = OWN; side <= ENEMY; side++) {
        sum->sign = side == OWN ? 1 : -1;
#pragma GCC unroll 16
        for (int table = CHIP_TABLE_PAWNS; table < CHIP_TABLES; table++)
            add_entry(sum, table, reading->addresses[side][table]);
    }
}

ALWAYS_INLINE int run_network(const chip_weights *weights, const chip_reading *reading) {
    int16_t own[CHIP_NEURONS] = {0};
    int16_t enemy[CHIP_NEURONS] = {0};
    for (int i = 0; i < reading->input_count; i++) {
        const int8_t *seen = weights->network[reading->inputs[i]];
        const int8_t *turned = weights->network[chip_input_turned(reading->inputs[i])];
        for (int neuron = 0; neuron < CHIP_NEURONS; neuron++) {
            own[neuron] = (int16_t)(own[neuron] + seen[neuron]);
            enemy[neuron] = (int16_t)(enemy[neuron] + turned[neuron]);
        }
    }
    int output = 0;
    for (int neuron = 0; neuron < CHIP_NEURONS; neuron++)
        output += chip_activate(own[neuron]) - chip_activate(enemy[neuron]);
    return output;
}

CPU_CLONES int chip_eval(const chip_weights *weights, const position *pos) {
    chip_reading reading;
    chip_read_position(pos, &reading);
    tally sum = {.weights = weights};
    add_reading(&sum, &reading);
    return chip_blend(sum.mg, sum.eg, reading.force, run_network(weights, &reading), weights->scale,
                      reading.scale_addresses);
}

void chip_eval_features(const position *pos, chip_features *features) {
    chip_reading reading;
    chip_read_position(pos, &reading);
    features->phase = min_int(reading.force[OWN] + reading.force[ENEMY], CHIP_PHASE_MAX);
    features->length = 0;
    add_reading(&(tally){.list = features}, &reading);
}

chip_weight chip_table_entry(const chip_weights *weights, int table, int address) {
    tally sum = {.weights = weights, .sign = 1};
    add_entry(&sum, table, address);
    return (chip_weight){(int16_t)sum.mg, (int16_t)sum.eg};
}

void chip_table_features(int table, int address, chip_features *features) {
    features->length = 0;
    add_entry(&(tally){.list = features, .sign = 1}, table, address);
}
