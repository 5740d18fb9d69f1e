#include "core/wire_tables.h"

enum { NEURONS_PER_ENTRY = 4 };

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
    if (is_victim && type == CORE_CASTLING_ROOK && (square == G1 || square == C1)) {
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

static uint64_t margin_entry(const core_margin_table *table, int address) {
    const core_depth_margins *row = &table->at[address % CORE_MARGIN_DEPTHS];
    uint64_t bits = 0;
    switch (address / CORE_MARGIN_DEPTHS) {
    case WIRE_ROW_FUTILITY:
        return (uint64_t)row->surplus << WIRE_SURPLUS_AT |
               (uint64_t)row->improving_surplus << WIRE_IMPROVING_SURPLUS_AT |
               (uint64_t)row->hope << WIRE_HOPE_AT | (uint64_t)row->may_cut << WIRE_MAY_CUT_AT |
               (uint64_t)row->may_be_futile << WIRE_MAY_BE_FUTILE_AT;
    case WIRE_ROW_LATE_MOVES:
        for (int step = 0; step < CORE_LATENESS_STEPS; step++)
            bits |= (uint64_t)row->lateness[step] << (WIRE_LATENESS_AT + step * WIRE_LATENESS_BITS);
        return bits | (uint64_t)row->plain_moves << WIRE_PLAIN_MOVES_AT |
               (uint64_t)row->liked_moves << WIRE_LIKED_MOVES_AT;
    case WIRE_ROW_SHORTFALLS:
        return (uint64_t)table->pawn_shortfall |
               (uint64_t)table->minor_shortfall << WIRE_MARGIN_BITS |
               (uint64_t)table->rook_shortfall << 2 * WIRE_MARGIN_BITS;
    case WIRE_ROW_BEHIND:
        return (uint64_t)table->behind;
    default:
        return 0;
    }
}

static void put_margins(const core_margins *margins, int first, uint32_t *words) {
    core_margin_table table;
    core_margins_tabulate(margins, &table);
    for (int i = 0; i < WIRE_ENTRIES_PER_FRAME; i++, words += 2) {
        uint64_t bits = margin_entry(&table, first + i);
        words[0] = (uint32_t)(bits % (1 << WIRE_HALF_ENTRY_BITS));
        words[1] = (uint32_t)(bits >> WIRE_HALF_ENTRY_BITS);
    }
}

int wire_encode_weights(const core_weights *weights, const core_margins *margins, int frame,
                        uint32_t *words) {
    int first = frame * WIRE_ENTRIES_PER_FRAME;
    int table = first / CORE_TABLE_ENTRIES, address = first % CORE_TABLE_ENTRIES;
    if (table == WIRE_TABLE_MARGINS)
        put_margins(margins, address, words + 1);
    else
        for (int i = 0; i < WIRE_ENTRIES_PER_FRAME; i++)
            table_entry(weights, table, address + i, &words[1 + 2 * i]);
    int length = 1 + 2 * WIRE_ENTRIES_PER_FRAME;
    words[0] = wire_make_header(WIRE_TYPE_WEIGHTS, first, length);
    return length;
}
