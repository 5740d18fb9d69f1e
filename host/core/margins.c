#include "core/margins.h"

#include "base/util.h"
#include "chess/bitboard.h"

enum {
    /* With more, a sum with beta could overflow 16 bits. */
    MARGIN_MAX = 1700,
    BEHIND_MAX = 700,
    NO_MOVE_LIMIT = 64,
    LATENESS_MAX = 7,
    REDUCTION_PLY = 128,
};

const core_margins core_margins_usual = {
#define NUMBER(field, name, usual, ...) .field = (usual),
#include "core/margins.def"
#undef NUMBER
};

static int margin_at(int base, int per_ply, int depth) {
    return clamp_int(base + per_ply * depth, 0, MARGIN_MAX);
}

static core_depth_margins margins_at(const core_margins *given, int depth) {
    int base = given->core_reverse_futility_base, per_ply = given->core_reverse_futility_margin;
    core_depth_margins row = {
        .may_cut = depth <= given->core_reverse_futility_max_depth,
        .may_be_futile = depth <= given->core_futility_max_depth,
        .surplus = margin_at(base, per_ply, depth),
        .hope = margin_at(given->core_futility_base, given->core_futility_margin, depth),
        .plain_moves = NO_MOVE_LIMIT,
        .liked_moves = NO_MOVE_LIMIT};
    row.improving_surplus = min_int(margin_at(base, per_ply, depth - 1), row.surplus);
    if (depth <= given->core_late_move_max_depth) {
        row.plain_moves = clamp_int(given->core_plain_moves + depth * depth / 2, 0, NO_MOVE_LIMIT);
        row.liked_moves =
            clamp_int(given->core_liked_moves + depth * depth, row.plain_moves, NO_MOVE_LIMIT);
    }
    for (int step = 0; step < CORE_LATENESS_STEPS; step++) {
        int lateness = bb_last((bitboard)depth | 1) * (step + 1) * given->core_reduction_scale;
        row.lateness[step] =
            clamp_int((given->core_reduction_base + lateness) / REDUCTION_PLY, 0, LATENESS_MAX);
    }
    return row;
}

void core_margins_tabulate(const core_margins *margins, core_margin_table *table) {
    for (int depth = 0; depth < CORE_MARGIN_DEPTHS; depth++)
        table->at[depth] = margins_at(margins, depth);
    table->pawn_shortfall = clamp_int(margins->core_pawn_shortfall, 0, MARGIN_MAX);
    table->minor_shortfall =
        clamp_int(margins->core_minor_shortfall, table->pawn_shortfall, MARGIN_MAX);
    table->rook_shortfall =
        clamp_int(margins->core_rook_shortfall, table->minor_shortfall, MARGIN_MAX);
    table->behind = clamp_int(margins->core_behind_margin, 0, BEHIND_MAX);
}
