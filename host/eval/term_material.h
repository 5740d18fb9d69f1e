/* Terms that depend only on how many men of each kind there are, and so can be cached by that. */
#pragma once
#include "eval/scorer.h"

typedef struct {
    uint64_t key;
    score_pair score; /* for White */
    score_pair drawish[COLORS];
    uint8_t phase;
    bool mops_up[COLORS];
} material_entry;

typedef struct {
    int count[KING];
    int pieces; /* other than pawns and king */
    int force;  /* their worth in pawns */
    bool bishop_pair;
} army;

ALWAYS_INLINE bool has_bishop_pair(const position *pos, int color) {
    bitboard bishops = position_pieces(pos, color, BISHOP);
    return ((bishops & BB_DARK_SQUARES) != 0) & ((bishops & ~BB_DARK_SQUARES) != 0);
}

/* Exact, and never zero. */
ALWAYS_INLINE uint64_t material_key(const position *pos) {
    uint64_t key = 1;
#pragma GCC unroll 2
    for (int color = WHITE; color < COLORS; color++) {
#pragma GCC unroll 5
        for (int type = PAWN; type < KING; type++) {
            key = key * 16 + (uint64_t)bb_count(position_pieces(pos, color, type));
        }
        key = key * 2 + has_bishop_pair(pos, color);
    }
    return key;
}

ALWAYS_INLINE army count_army(const position *pos, int color) {
    static const int worth[KING] = {0, 3, 3, 5, 9};
    army men = {.pieces = bb_count(officers(pos, color)),
                .bishop_pair = has_bishop_pair(pos, color)};
    for (int type = PAWN; type < KING; type++) {
        men.count[type] = bb_count(position_pieces(pos, color, type));
        men.force += worth[type] * men.count[type];
    }
    return men;
}

ALWAYS_INLINE score_pair score_army(scorer side, const army *ours, const army *theirs) {
    int pawns = min_int(ours->count[PAWN], 8);
    int enemy_pawns = min_int(theirs->count[PAWN], 8);
    score_pair score = WEIGH(side, material[PAWN], ours->count[PAWN]);
    score += WEIGH(side, pawn_count[pawns], 1);
    score += WEIGH(side, bishop_pair[0], ours->bishop_pair);
    score += WEIGH(side, bishop_pair_pawns[pawns], ours->bishop_pair);
    if (ours->pieces > theirs->pieces) {
        score += WEIGH(side, piece_lead[min_int(ours->pieces - theirs->pieces, 4) - 1], 1);
    }
    for (int type = KNIGHT; type < KING; type++) {
        int count = ours->count[type];
        int row = type - KNIGHT;
        score += WEIGH(side, material[type], count);
        score += WEIGH(side, piece_with_pawns[row][pawns], count);
        score += WEIGH(side, piece_against_pawns[row][enemy_pawns], count);
        score += WEIGH(side, piece_with_piece[row][row], count > 1);
        for (int other = KNIGHT; other < type; other++) {
            score += WEIGH(side, piece_with_piece[row][other - KNIGHT], count * ours->count[other]);
            score +=
                WEIGH(side, piece_against_piece[row][other - KNIGHT], count * theirs->count[other]);
        }
    }
    return score;
}

ALWAYS_INLINE bool pieces_can_force_mate(const army *men) {
    return men->count[QUEEN] || men->count[ROOK] || men->bishop_pair ||
           (men->count[BISHOP] && men->count[KNIGHT]) || men->count[KNIGHT] > 2;
}

ALWAYS_INLINE bool can_mop_up(const army *ours, const army *theirs) {
    return theirs->count[PAWN] == 0 && theirs->pieces <= 1 && ours->force - theirs->force >= 4 &&
           pieces_can_force_mate(ours);
}

/* How hard the material makes it for us to win, should we lead. */
ALWAYS_INLINE score_pair drawish_army(scorer side, const army *ours, const army *theirs) {
    int pawns = ours->count[PAWN];
    if (pawns == 0 && !pieces_can_force_mate(ours)) {
        return WEIGH(side, scale_no_win[0], 1);
    }
    score_pair drawish = WEIGH(side, scale_pawns[min_int(pawns, 8)], !can_mop_up(ours, theirs));
    int force_lead = ours->force - theirs->force;
    if (pawns == 0) {
        drawish += WEIGH(side, scale_no_pawns[0], force_lead <= 3);
    } else if (pawns == 1) {
        /* The defender can give a piece for the last pawn. */
        drawish += WEIGH(side, scale_no_pawns[1], force_lead <= 3 && theirs->pieces > 0);
    }
    if (ours->pieces == theirs->pieces && ours->pieces <= 1) {
        int pawn_lead = clamp_int(pawns - theirs->count[PAWN], 0, 2);
        drawish += WEIGH(side, scale_ending[PAWN][pawn_lead], ours->pieces == 0);
        for (int type = KNIGHT; type < KING; type++) {
            drawish +=
                WEIGH(side, scale_ending[type][pawn_lead], ours->count[type] * theirs->count[type]);
        }
    }
    return drawish;
}

ALWAYS_INLINE material_entry score_material(const host_weights *weights, eval_trace *trace,
                                            const position *pos) {
    const army armies[COLORS] = {count_army(pos, WHITE), count_army(pos, BLACK)};
    material_entry entry = {.key = material_key(pos)};
    int phase = 0;
    for (int color = WHITE; color < COLORS; color++) {
        scorer side = scorer_for(weights, trace, color);
        const army *ours = &armies[side.us];
        const army *theirs = &armies[side.them];
        score_pair score = score_army(side, ours, theirs);
        entry.score += color == WHITE ? score : -score;
        entry.drawish[color] = drawish_army(side, ours, theirs);
        entry.mops_up[color] = can_mop_up(ours, theirs);
        phase += ours->pieces + ours->count[ROOK] + 3 * ours->count[QUEEN];
    }
    entry.phase = (uint8_t)min_int(phase, PHASE_MAX);
    return entry;
}
