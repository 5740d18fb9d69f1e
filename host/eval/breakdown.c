#include "eval/breakdown.h"

const char *eval_term_name(eval_term term) {
    static const char *const names[TERM_COUNT] = {
        [TERM_MATERIAL] = "material",
        [TERM_IMBALANCE] = "imbalance",
        [TERM_BISHOP_PAIR] = "bishop_pair",
        [TERM_PLACEMENT] = "placement",
        [TERM_KING_RELATIVE] = "king_relative",
        [TERM_MOBILITY] = "mobility",
        [TERM_CENTRE_AND_SPACE] = "centre_and_space",
        [TERM_PAWNS] = "pawns",
        [TERM_PASSED_PAWNS] = "passed_pawns",
        [TERM_PIECES] = "pieces",
        [TERM_OUTPOSTS] = "outposts",
        [TERM_OPEN_FILES] = "open_files",
        [TERM_ROOK_ON_SEVENTH] = "rook_on_seventh",
        [TERM_THREATS] = "threats",
        [TERM_KING_SHELTER] = "king_shelter",
        [TERM_KING_STORM] = "king_storm",
        [TERM_KING_ATTACK] = "king_attack",
        [TERM_KING_DANGER] = "king_danger",
        [TERM_TEMPO] = "tempo",
        [TERM_MOP_UP] = "mop_up",
        [TERM_DRAWISH] = "drawish",
    };
    return names[term];
}

eval_breakdown eval_break_down(const eval_weights *weights, const position *pos) {
    eval_trace trace;
    eval_trace_position(&weights->host, pos, &trace);
    score_pair sums[TERM_COUNT][COLORS] = {{0}};
    for (int index = 0; index < trace.use_count; index++) {
        weight_use use = trace.uses[index];
        sums[weights_term(use.pair)][use.color] += weights_get(weights, use.pair) * use.count;
    }
    for (int color = WHITE; color < COLORS; color++) {
        sums[TERM_KING_DANGER][color] = -eval_danger_penalty(sums[TERM_KING_DANGER][color]);
    }

    /* Tapering the running sum hands each rounding error on to the next term. */
    eval_breakdown breakdown = {.phase = trace.phase};
    int us = pos->side;
    int them = us ^ 1;
    score_pair running = 0;
    int lead = 0;
    for (int term = 0; term < TERM_DRAWISH; term++) {
        running += sums[term][us] - sums[term][them];
        breakdown.term_cp[term] = eval_taper(running, trace.phase) - lead;
        lead += breakdown.term_cp[term];
    }
    score_pair drawish = sums[TERM_DRAWISH][lead < 0 ? them : us];
    breakdown.term_cp[TERM_DRAWISH] = eval_scale(lead, drawish, trace.phase) - lead;
    return breakdown;
}
