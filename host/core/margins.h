/* The numbers of the core's search that the host loads, and the table that a core makes of them. */
#pragma once
#include <stdbool.h>

typedef struct {
#define NUMBER(field, ...) int field;
#include "core/margins.def"
#undef NUMBER
} core_margins;

extern const core_margins core_margins_usual;

enum { CORE_MARGIN_DEPTHS = 32, CORE_LATENESS_STEPS = 6 };

typedef struct {
    bool may_cut, may_be_futile;
    int surplus, improving_surplus; /* over beta, that ends the node */
    int hope;                       /* of what a quiet move may gain */
    int plain_moves, liked_moves;
    int lateness[CORE_LATENESS_STEPS]; /* plies, from the second move on, as the number doubles */
} core_depth_margins;

/* Every value fits its field on the wire, whatever the numbers were. */
typedef struct {
    core_depth_margins at[CORE_MARGIN_DEPTHS];
    int pawn_shortfall, minor_shortfall, rook_shortfall; /* rising */
    int behind;
} core_margin_table;

void core_margins_tabulate(const core_margins *margins, core_margin_table *table);
