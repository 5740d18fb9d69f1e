/* The evaluation laid open, for the breakdown and the tuner: which weights a position uses.
 *
 *   sum    = White's weights - Black's, less each side's eval_danger_penalty
 *   lead   = sum, tapered by the phase
 *   result = lead * (SCALE_ONE + the leader's drawish weights, tapered) / SCALE_ONE */
#pragma once
#include "base/util.h"
#include "chess/position.h"
#include "eval/host_weights.h"

enum { PHASE_MAX = 24, SCALE_ONE = 128, SCALE_MAX = 256 };
enum { DANGER_DIVISOR = 512, DANGER_END_DIVISOR = 4, DANGER_MAX = 1500 };

typedef enum {
    TERM_MATERIAL,
    TERM_IMBALANCE,
    TERM_BISHOP_PAIR,
    TERM_PLACEMENT,
    TERM_KING_RELATIVE,
    TERM_MOBILITY,
    TERM_CENTRE_AND_SPACE,
    TERM_PAWNS,
    TERM_PASSED_PAWNS,
    TERM_PIECES,
    TERM_OUTPOSTS,
    TERM_OPEN_FILES,
    TERM_ROOK_ON_SEVENTH,
    TERM_THREATS,
    TERM_KING_SHELTER,
    TERM_KING_STORM,
    TERM_KING_ATTACK,
    TERM_KING_DANGER, /* squared, and charged to the side that uses the weight */
    TERM_TEMPO,
    TERM_MOP_UP,
    TERM_DRAWISH, /* scales the sum of the others */
    TERM_COUNT,
} eval_term;

/* A side has at most 16 men, each using under 20 weights; the other terms use under 200. */
enum { TRACE_MAX_USES = 1024 };

typedef struct {
    uint16_t pair; /* its place in host_weights */
    uint8_t color;
    int8_t count;
} weight_use;

typedef struct {
    int phase; /* PHASE_MAX with all pieces on, 0 with none */
    int use_count;
    weight_use uses[TRACE_MAX_USES]; /* a pair may come more than once */
} eval_trace;

/* Evaluates with no cache. Returns centipawns for White. Which weights are used does not depend on
 * their values. */
int eval_trace_position(const host_weights *weights, const position *pos, eval_trace *trace);

static inline int eval_taper(score_pair pair, int phase) {
    int64_t middle = pair_middle(pair);
    int64_t end = pair_end(pair);
    return (int)((middle * phase + end * (PHASE_MAX - phase)) / PHASE_MAX);
}

/* Squared in the middlegame, where attackers together are worth more than apart. */
static inline score_pair eval_danger_penalty(score_pair danger) {
    int middle = clamp_int(pair_middle(danger), 0, DANGER_MAX);
    return pair_make(middle * middle / DANGER_DIVISOR, pair_end(danger) / DANGER_END_DIVISOR);
}

static inline int eval_scale(int lead, score_pair drawish, int phase) {
    int scale = clamp_int(SCALE_ONE + eval_taper(drawish, phase), 0, SCALE_MAX);
    return clamp_int((int)((int64_t)lead * scale / SCALE_ONE), -SCORE_EVAL_MAX, SCORE_EVAL_MAX);
}
