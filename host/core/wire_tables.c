#include "core/wire_tables.h"

enum { CASTLING_ROOK = NO_TYPE + 1, NEURONS_PER_ENTRY = 4 };

/* Four numbers, or for sums the first two. */
typedef struct {
    int values[NEURONS_PER_ENTRY];
} entry;

/* The core blends by one product, so it keeps the middlegame's value as an excess. */
static entry sums_of(core_weight weight, int sign) {
    return (entry){{sign * (weight.mg - weight.eg), sign * weight.eg}};
}

static entry piece_entry(const core_weights *weights, int part, bool is_enemy, int type,
                         int square) {
    int input = core_input(is_enemy, type, square);
    if (part == 0)
        return sums_of(core_table_entry(weights, CORE_TABLE_PIECES,
                                        is_enemy ? core_input_turned(input) : input),
                       is_enemy ? -1 : 1);
    int first = (part - 1) * NEURONS_PER_ENTRY;
    const int8_t *row = weights->network[first < CORE_NEURONS ? input : core_input_turned(input)];
    entry found;
    for (int i = 0; i < NEURONS_PER_ENTRY; i++)
        found.values[i] = (int)row[first % CORE_NEURONS + i];
    return found;
}

static entry row_entry(const core_weights *weights, int part, bool is_victim, int address) {
    int type = address / SQUARES;
    int square = address % SQUARES;
    if (type < PIECE_TYPES)
        return piece_entry(weights, part, is_victim, type, square);
    entry change = {0};
    /* Castling takes nothing, so the victim's row is free to move the rook. */
    if (is_victim && type == CASTLING_ROOK && (square == G1 || square == C1)) {
        entry lifted = piece_entry(weights, part, false, ROOK, square == G1 ? H1 : A1);
        entry dropped = piece_entry(weights, part, false, ROOK, square == G1 ? F1 : D1);
        for (int i = 0; i < NEURONS_PER_ENTRY; i++)
            change.values[i] = lifted.values[i] - dropped.values[i];
    }
    return change;
}

static uint32_t low_bits(int value, int bits) {
    return (uint32_t)value & ((1U << bits) - 1);
}

/* An entry of one of the WIRE_TABLES, as the two words that carry it. */
static void table_entry(const core_weights *weights, int table, int address, uint32_t words[2]) {
    bool is_victim = table >= WIRE_TABLE_VICTIMS;
    int part = table - (is_victim ? WIRE_TABLE_VICTIMS : WIRE_TABLE_MOVERS);
    entry found = {{CORE_SCALE_ONE + weights->scale[address]}};
    if (table < WIRE_TABLE_SCALES)
        found = sums_of(core_table_entry(weights, CORE_TABLE_PAWNS + table, address), 1);
    else if (table > WIRE_TABLE_SCALES)
        found = row_entry(weights, part, is_victim, address);
    const int *values = found.values;
    for (int half = 0; half < 2; half++, values += 2)
        words[half] = part > 0 ? low_bits(values[0], WIRE_NEURON_BITS) |
                                     low_bits(values[1], WIRE_NEURON_BITS) << WIRE_NEURON_BITS
                               : low_bits(found.values[half], WIRE_HALF_ENTRY_BITS);
}

int wire_encode_weights(const core_weights *weights, int frame, uint32_t *words) {
    int first = frame * WIRE_ENTRIES_PER_FRAME;
    for (int i = 0; i < WIRE_ENTRIES_PER_FRAME; i++)
        table_entry(weights, (first + i) / CORE_TABLE_ENTRIES, (first + i) % CORE_TABLE_ENTRIES,
                    &words[1 + 2 * i]);
    int length = 1 + 2 * WIRE_ENTRIES_PER_FRAME;
    words[0] = wire_make_header(WIRE_TYPE_WEIGHTS, first, length);
    return length;
}
