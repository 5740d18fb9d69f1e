#include "core/wire_tables.h"

#include "base/util.h"

enum {
    ENTRY_BITS = 2 * WIRE_HALF_ENTRY_BITS,
    LANES = COLORS * CORE_NEURONS,
    OUTPUTS_PER_ENTRY = 4
};

/* All that a piece on a square adds to the running sums. */
typedef struct {
    int mg, eg;
    int lanes[LANES];
} piece_row;

static uint64_t low_bits(int value, int bits) {
    return (uint32_t)value & ((1U << bits) - 1);
}

/* Lays numbers of `width` bits end to end, and gives an entry's worth from bit `first` on. */
static uint64_t packed(const int *values, int count, int width, int first) {
    int skipped = first % width;
    uint64_t bits = 0;
    for (int i = first / width, at = 0; i < count && at < skipped + ENTRY_BITS; i++, at += width)
        bits |= low_bits(values[i], width) << at;
    return (bits >> skipped) % (UINT64_C(1) << ENTRY_BITS);
}

/* The core blends by one product, so it keeps the middlegame's value as an excess. */
static uint64_t sums_entry(int mg, int eg) {
    return low_bits(mg - eg, WIRE_HALF_ENTRY_BITS) | low_bits(eg, WIRE_HALF_ENTRY_BITS)
                                                         << WIRE_HALF_ENTRY_BITS;
}

static void add_piece(piece_row *row, const core_weights *weights, int input, int times) {
    int turned = core_input_turned(input), sign = input < turned ? times : -times;
    core_weight sums = core_table_entry(weights, CORE_TABLE_PIECES, min_int(input, turned));
    row->mg += sign * sums.mg;
    row->eg += sign * sums.eg;
    for (int i = 0; i < CORE_NEURONS; i++) {
        row->lanes[i] += times * weights->neurons[input][i];
        row->lanes[CORE_NEURONS + i] += times * weights->neurons[turned][i];
    }
}

static uint64_t row_entry(const core_weights *weights, int part, bool is_victim, int address) {
    int type = address / SQUARES;
    int square = address % SQUARES;
    piece_row row = {0};
    if (type < PIECE_TYPES) {
        add_piece(&row, weights, core_input(is_victim, type, square), 1);
    } else if (is_victim && type == CORE_CASTLING_ROOK && (square == G1 || square == C1)) {
        /* Castling takes nothing, so the victim's row is free to move the rook. */
        add_piece(&row, weights, core_input(false, ROOK, square == G1 ? H1 : A1), 1);
        add_piece(&row, weights, core_input(false, ROOK, square == G1 ? F1 : D1), -1);
    }
    return part == 0 ? sums_entry(row.mg, row.eg)
                     : packed(row.lanes, LANES, WIRE_NEURON_BITS, (part - 1) * ENTRY_BITS);
}

static uint64_t outputs_entry(const core_weights *weights, int address) {
    int first = address / CORE_BUCKETS * OUTPUTS_PER_ENTRY;
    if (first >= COLORS * CORE_NEURON_GROUPS)
        return 0;
    const int8_t *outputs = (const int8_t *)weights->outputs[address % CORE_BUCKETS];
    uint64_t bits = 0;
    for (int i = 0; i < OUTPUTS_PER_ENTRY; i++)
        bits |= low_bits(outputs[first + i], 8) << 8 * i;
    return bits;
}

/* An entry of any of the WIRE_TABLES but the margins. */
static uint64_t table_entry(const core_weights *weights, int table, int address) {
    if (table < WIRE_TABLE_SCALES) {
        core_weight sums = core_table_entry(weights, CORE_TABLE_PAWNS + table, address);
        return sums_entry(sums.mg, sums.eg);
    }
    if (table == WIRE_TABLE_SCALES)
        return low_bits(CORE_SCALE_ONE + weights->scale[address], WIRE_HALF_ENTRY_BITS);
    if (table == WIRE_TABLE_OUTPUTS)
        return outputs_entry(weights, address);
    bool is_victim = table >= WIRE_TABLE_VICTIMS;
    return row_entry(weights, table - (is_victim ? WIRE_TABLE_VICTIMS : WIRE_TABLE_MOVERS),
                     is_victim, address);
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

int wire_encode_weights(const core_weights *weights, const core_margins *margins, int frame,
                        uint32_t *words) {
    int first = frame * WIRE_ENTRIES_PER_FRAME;
    int table = first / CORE_TABLE_ENTRIES, address = first % CORE_TABLE_ENTRIES;
    core_margin_table by_depth;
    if (table == WIRE_TABLE_MARGINS)
        core_margins_tabulate(margins, &by_depth);
    for (int i = 0; i < WIRE_ENTRIES_PER_FRAME; i++) {
        uint64_t bits = table == WIRE_TABLE_MARGINS ? margin_entry(&by_depth, address + i)
                                                    : table_entry(weights, table, address + i);
        words[1 + 2 * i] = (uint32_t)(bits % (1 << WIRE_HALF_ENTRY_BITS));
        words[2 + 2 * i] = (uint32_t)(bits >> WIRE_HALF_ENTRY_BITS);
    }
    int length = 1 + 2 * WIRE_ENTRIES_PER_FRAME;
    words[0] = wire_make_header(WIRE_TYPE_WEIGHTS, first, length);
    return length;
}
