#include "engine/level.h"

#include <math.h>

#include "base/random.h"
#include "eval/weights.h"

enum { ELO_STEP = 200, SEES_ALL = 0 };

typedef struct {
    int nodes;
    int misjudgement_cp; /* the spread of the error in what a man is worth on a square */
    int capture_plies;   /* that it follows an exchange past its depth */
} handicap;

/* From LEVEL_ELO_MIN up, fitted by games: docs/performance.md has them. */
static const handicap handicaps[] = {
    {310, 36, 4},         {355, 34, SEES_ALL},  {537, 28, SEES_ALL}, {857, 21, SEES_ALL},
    {1270, 16, SEES_ALL}, {1880, 12, SEES_ALL}, {3120, 7, SEES_ALL}, {6100, 4, SEES_ALL},
    {13400, 1, SEES_ALL}, {30000, 0, SEES_ALL},
};

/* The level from which a term is known. The others always are. */
static const int learned_at[TERM_COUNT] = {
    [TERM_KING_DANGER] = 1200,      [TERM_OUTPOSTS] = 1300, [TERM_KING_STORM] = 1300,
    [TERM_CENTRE_AND_SPACE] = 1400, [TERM_PIECES] = 1400,   [TERM_THREATS] = 1600,
    [TERM_KING_RELATIVE] = 1800,
};

static handicap handicap_of(int elo) {
    int index = min_int((elo - LEVEL_ELO_MIN) / ELO_STEP, COUNT_OF(handicaps) - 2);
    double beyond = (double)(elo - LEVEL_ELO_MIN) / ELO_STEP - index;
    const handicap *low = &handicaps[index];
    return (handicap){
        (int)lround(low->nodes * pow((double)low[1].nodes / low->nodes, beyond)),
        (int)lround(low->misjudgement_cp * (1 - beyond) + low[1].misjudgement_cp * beyond),
        low[beyond >= 0.5].capture_plies};
}

void level_distort(int elo, uint64_t seed, eval_weights *weights) {
    rng random = {seed};
    int spread = handicap_of(elo).misjudgement_cp;
    for (int pair = 0; pair < HOST_PAIRS; pair++) {
        eval_term term = weights_term(pair);
        int error = 0;
        for (int i = 0; i < 3 && term == TERM_PLACEMENT; i++) /* nearly normal */
            error += rng_between(&random, -spread, spread);
        weights_set(weights, pair,
                    elo < learned_at[term] ? 0
                                           : weights_get(weights, pair) + pair_make(error, error));
    }
}

void level_limit(int elo, search_limits *limits) {
    handicap own = handicap_of(elo);
    if (!limits->nodes || limits->nodes > (uint64_t)own.nodes)
        limits->nodes = (uint64_t)own.nodes;
    limits->capture_plies = own.capture_plies;
    limits->is_unaided = true;
}
