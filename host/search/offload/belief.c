#include "search/offload/belief.h"

#include <math.h>

#include "base/util.h"

static double square(double value) {
    return value * value;
}

belief belief_about(int score) {
    return (belief){score, square(BELIEF_FIRST_CP), 0};
}

/* Bayes's rule gives no normal distribution, so this keeps its mean and variance. */
void belief_take_bound(belief *self, int score, bool is_lower, int depth) {
    double sign = is_lower ? 1 : -1;
    double surprise = sign * (score - self->mean);
    int deeper = self->depth ? max_int(depth - self->depth, 0) : 0;
    self->depth = max_int(self->depth, depth);
    self->variance += deeper * square(BELIEF_DRIFT_CP) +
                      square(fmax(surprise, 0) * BELIEF_SURPRISE_PERCENT / 100);
    double spread = sqrt(self->variance + square(BELIEF_NOISE_CP) +
                         (self->depth - depth) * square(BELIEF_DRIFT_CP));
    double cut = surprise / spread; /* under 100 / BELIEF_SURPRISE_PERCENT, so erfc is not 0 */
    double pull = M_2_SQRTPI * M_SQRT1_2 * exp(-square(cut) / 2) / erfc(cut * M_SQRT1_2);
    self->mean += sign * pull * self->variance / spread;
    self->variance *= 1 - pull * (pull - cut) * self->variance / square(spread);
}

int belief_score(const belief *self, double deviations) {
    double spread = sqrt(self->variance + square(BELIEF_DRIFT_CP) + square(BELIEF_NOISE_CP));
    return (int)lround(self->mean + deviations * spread);
}
