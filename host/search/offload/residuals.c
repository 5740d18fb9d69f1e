#include "search/offload/residuals.h"

#include <math.h>
#include <stdlib.h>

#include "base/util.h"

enum { SURPRISE_MAX_CP = 70, REPEATED = 4, CASTLINGS = 4 };

static const float HALF_WEIGHT_LEAD_CP = 300; /* a lopsided position counts for less */
static const float FULL_DOUBT = 0.14F;
/* For each square in which a root differs from the last; a move and its reply change about four. */
static const float FADE_PER_SQUARE = 0.008F, DOUBT_PER_SQUARE = 0.025F;

static bitboard changed_squares(const position *a, const position *b) {
    bitboard changed = a->by_color[WHITE] ^ b->by_color[WHITE];
    for (int type = PAWN; type < PIECE_TYPES; type++)
        changed |= a->by_type[type] ^ b->by_type[type];
    return changed;
}

static float expect_for_white(const residual_fit *fit, const position *pos) {
    float sum = fit->level.cp;
    for (bitboard changed = changed_squares(&fit->root, pos); changed;) {
        int square = bb_pop(&changed);
        sum += fit->values[pos->board[square]][square].cp -
               fit->values[fit->root.board[square]][square].cp;
    }
    return sum;
}

void residuals_move_root(residual_fit *fit, const position *root) {
    float distance = fit->has_root ? (float)bb_count(changed_squares(&fit->root, root)) : SQUARES;
    float kept = 1 - distance * FADE_PER_SQUARE;
    float renewed = fminf(distance * DOUBT_PER_SQUARE, 1);
    fit->level.cp = fit->has_root ? expect_for_white(fit, root) : 0;
    fit->level.doubt += (FULL_DOUBT - fit->level.doubt) * renewed;
    fit->root = *root;
    fit->has_root = true;
    for (int piece = 0; piece < PIECES; piece++) {
        for (estimate *value = fit->values[piece]; value < fit->values[piece] + SQUARES; value++) {
            value->cp *= kept;
            value->doubt += (FULL_DOUBT - value->doubt) * renewed;
        }
    }
}

int residuals_expect(const residual_fit *fit, const position *pos) {
    return (pos->side == WHITE ? 1 : -1) * (int)expect_for_white(fit, pos);
}

void residuals_learn(residual_fit *fit, const position *pos, int host_cp, int core_cp) {
    /* The level, and then for each changed square what stood there, which counts against, and what
     * stands. An empty square has no doubt, and so stays at zero. */
    estimate *terms[1 + 2 * SQUARES];
    int count = 0;
    terms[count++] = &fit->level;
    for (bitboard changed = changed_squares(&fit->root, pos); changed;) {
        int square = bb_pop(&changed);
        terms[count++] = &fit->values[fit->root.board[square]][square];
        terms[count++] = &fit->values[pos->board[square]][square];
        fit->touched[fit->root.board[square]] |= bb_square(square);
        fit->touched[pos->board[square]] |= bb_square(square);
    }
    float lead = (float)host_cp / HALF_WEIGHT_LEAD_CP, variance = 1 + lead * lead;
    float surprise = (float)(pos->side == WHITE ? host_cp - core_cp : core_cp - host_cp);
    for (int i = 0; i < count; i++) {
        surprise -= i % 2 ? -terms[i]->cp : terms[i]->cp;
        variance += terms[i]->doubt;
    }
    surprise = (float)clamp_int((int)surprise, -SURPRISE_MAX_CP, SURPRISE_MAX_CP);
    float weight = 1 / variance;
    for (int i = 0; i < count; i++) {
        float gain = terms[i]->doubt * weight;
        terms[i]->cp += gain * (i % 2 ? -surprise : surprise);
        terms[i]->doubt -= gain * terms[i]->doubt;
    }
}

typedef struct {
    int count;
    core_residual items[PIECES * SQUARES + REPEATED + CASTLINGS];
} residual_list;

static void offer(residual_fit *fit, residual_list *list, int address, float cp, int least_cp) {
    int value = clamp_int((int)cp, -CORE_RESIDUAL_MAX, CORE_RESIDUAL_MAX);
    if (abs(value - fit->given[address]) < least_cp)
        return;
    fit->given[address] = (int8_t)value;
    list->items[list->count++] = (core_residual){(uint16_t)address, (int8_t)value};
}

static void offer_castling(residual_fit *fit, residual_list *list, int least_cp) {
    for (int castling = 0; castling < CASTLINGS; castling++) {
        int color = castling / 2;
        bool is_short = castling % 2;
        const estimate *rook = fit->values[piece_make(color, ROOK)];
        offer(fit, list,
              core_residual_address(piece_make(!color, CORE_CASTLING_ROOK),
                                    square_relative(color, is_short ? G1 : C1)),
              rook[square_relative(color, is_short ? H1 : A1)].cp -
                  rook[square_relative(color, is_short ? F1 : D1)].cp,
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
            offer(fit, &list, core_residual_address(piece, square), fit->values[piece][square].cp,
                  least_cp);
        }
    }
    for (int i = 0; i < REPEATED; i++) {
        int address = fit->next_repeated = (fit->next_repeated + 1) % (PIECES * SQUARES);
        offer(fit, &list, address, fit->values[address / SQUARES][address % SQUARES].cp, 0);
    }
    offer_castling(fit, &list, least_cp);
    accel_give_residuals(cores, list.items, list.count);
    return looked;
}
