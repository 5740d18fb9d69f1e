#include "search/offload/residuals.h"

#include <stdlib.h>

#include "base/util.h"

enum {
    UNITS_PER_CP = 256,
    SURPRISE_MAX_CP = 150,
    HALF_WEIGHT_LEAD_CP = 300, /* a lopsided position counts for less */
    REPEATED = 4,
    CASTLINGS = 4,
};

static bitboard changed_squares(const position *a, const position *b) {
    bitboard changed = a->by_color[WHITE] ^ b->by_color[WHITE];
    for (int type = PAWN; type < PIECE_TYPES; type++)
        changed |= a->by_type[type] ^ b->by_type[type];
    return changed;
}

static int expect_for_white(const residual_fit *fit, const position *pos) {
    int sum = fit->level;
    for (bitboard changed = changed_squares(&fit->root, pos); changed;) {
        int square = bb_pop(&changed);
        sum +=
            fit->values[pos->board[square]][square] - fit->values[fit->root.board[square]][square];
    }
    return sum;
}

void residuals_move_root(residual_fit *fit, const position *root, int fade_percent) {
    fit->level = fit->has_root ? expect_for_white(fit, root) : 0;
    fit->root = *root;
    fit->has_root = true;
    for (int piece = 0; piece < PIECES; piece++)
        for (int square = 0; square < SQUARES; square++)
            fit->values[piece][square] -= fit->values[piece][square] * fade_percent / 100;
}

int residuals_expect(const residual_fit *fit, const position *pos) {
    return (pos->side == WHITE ? 1 : -1) * expect_for_white(fit, pos) / UNITS_PER_CP;
}

static void nudge(residual_fit *fit, int piece, int square, int lesson) {
    int most = piece == NO_PIECE ? 0 : CORE_RESIDUAL_MAX * UNITS_PER_CP;
    fit->values[piece][square] = clamp_int(fit->values[piece][square] + lesson, -most, most);
    fit->touched[piece] |= bb_square(square);
}

void residuals_learn(residual_fit *fit, const position *pos, int host_cp, int core_cp,
                     int rate_permille) {
    int surprise_cp = clamp_int(host_cp - core_cp - residuals_expect(fit, pos), -SURPRISE_MAX_CP,
                                SURPRISE_MAX_CP);
    int64_t half = (int64_t)HALF_WEIGHT_LEAD_CP * HALF_WEIGHT_LEAD_CP;
    int lesson = (int)(half * surprise_cp * UNITS_PER_CP * rate_permille /
                       (1000 * (half + (int64_t)host_cp * host_cp)));
    lesson = pos->side == WHITE ? lesson : -lesson;
    fit->level += lesson;
    for (bitboard changed = changed_squares(&fit->root, pos); changed;) {
        int square = bb_pop(&changed);
        nudge(fit, pos->board[square], square, lesson);
        nudge(fit, fit->root.board[square], square, -lesson);
    }
}

typedef struct {
    int count;
    core_residual items[PIECES * SQUARES + REPEATED + CASTLINGS];
} residual_list;

static void offer(residual_fit *fit, residual_list *list, int address, int units, int least_cp) {
    int value = clamp_int(units / UNITS_PER_CP, -CORE_RESIDUAL_MAX, CORE_RESIDUAL_MAX);
    if (abs(value - fit->given[address]) < least_cp)
        return;
    fit->given[address] = (int8_t)value;
    list->items[list->count++] = (core_residual){(uint16_t)address, (int8_t)value};
}

static void offer_castling(residual_fit *fit, residual_list *list, int least_cp) {
    for (int castling = 0; castling < CASTLINGS; castling++) {
        int color = castling / 2;
        bool is_short = castling % 2;
        const int *rook = fit->values[piece_make(color, ROOK)];
        offer(fit, list,
              core_residual_address(piece_make(!color, CORE_CASTLING_ROOK),
                                    square_relative(color, is_short ? G1 : C1)),
              rook[square_relative(color, is_short ? H1 : A1)] -
                  rook[square_relative(color, is_short ? F1 : D1)],
              least_cp);
    }
}

int residuals_give(residual_fit *fit, accel *cores, int least_cp) {
    residual_list list;
    list.count = 0;
    int looked = REPEATED + CASTLINGS;
    for (int piece = 0; piece < PIECES; piece++) {
        for (; fit->touched[piece]; looked++) {
            int square = bb_pop(&fit->touched[piece]);
            offer(fit, &list, core_residual_address(piece, square), fit->values[piece][square],
                  least_cp);
        }
    }
    for (int i = 0; i < REPEATED; i++) {
        int address = fit->next_repeated = (fit->next_repeated + 1) % (PIECES * SQUARES);
        offer(fit, &list, address, fit->values[address / SQUARES][address % SQUARES], 0);
    }
    offer_castling(fit, &list, least_cp);
    accel_give_residuals(cores, list.items, list.count);
    return looked;
}
