/* The curve and the thresholds are those that Lichess publishes, so that the marks mean what
 * players are used to. */
#include "analysis/judgement.h"

#include <math.h>
#include <stddef.h>

#include "base/util.h"
#include "chess/types.h"

enum { DECIDED_CP = 1000, NEARLY_DECIDED_CP = 700 };

static const double STEEPNESS_PER_CP = 0.00368208;
/* That curve is for Stockfish's scores, which are this much larger than ours in the same positions.
 * tests/benchmarks/analysis.py measures it. */
static const double STOCKFISH_SCALE = 1.3;
static const double least_loss[JUDGEMENTS] = {0, 0.1, 0.2, 0.3};

static int capped(int score) {
    return clamp_int(score, -DECIDED_CP, DECIDED_CP);
}

static int scaled(int score) {
    return capped((int)lround(STOCKFISH_SCALE * score));
}

double judgement_chances(int score) {
    return tanh(STEEPNESS_PER_CP * scaled(score) / 2);
}

/* For a proven result that was let go or allowed, by how decided the game is without it. */
static move_judgement judge_by_lead(int winner_score) {
    if (winner_score >= DECIDED_CP)
        return JUDGEMENT_INACCURACY;
    return winner_score > NEARLY_DECIDED_CP ? JUDGEMENT_MISTAKE : JUDGEMENT_BLUNDER;
}

move_judgement judgement_of(int best_score, int played_score) {
    if (best_score > SCORE_EVAL_MAX && played_score <= SCORE_EVAL_MAX)
        return judge_by_lead(scaled(played_score));
    if (played_score < -SCORE_EVAL_MAX && best_score >= -SCORE_EVAL_MAX)
        return judge_by_lead(scaled(-best_score));
    double lost = judgement_chances(best_score) - judgement_chances(played_score);
    move_judgement judgement = JUDGEMENT_BLUNDER;
    while (judgement > JUDGEMENT_NONE && lost < least_loss[judgement])
        judgement--;
    return judgement;
}

int judgement_loss_cp(int best_score, int played_score) {
    return capped(best_score) - capped(played_score);
}

double judgement_accuracy(double mean_lost_chances) {
    return 100 * exp2(-mean_lost_chances / least_loss[JUDGEMENT_MISTAKE]);
}

const char *judgement_name(move_judgement judgement) {
    static const char *const names[JUDGEMENTS] = {NULL, "inaccuracy", "mistake", "blunder"};
    return names[judgement];
}
