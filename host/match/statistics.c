#include "match/statistics.h"

#include <math.h>

static const double z_95 = 1.959963984540054;

static double elo_of_score(double score) {
    return 400 * log10(score / (1 - score));
}

static double score_of_elo(double elo) {
    return 1 / (1 + pow(10, -elo / 400));
}

static double outcome_score(int outcome) {
    return outcome / (PAIR_OUTCOMES - 1.0);
}

/* Of the mean score. */
static double standard_error(const int pairs[PAIR_OUTCOMES]) {
    double count = 0;
    double sum = 0;
    for (int i = 0; i < PAIR_OUTCOMES; i++) {
        count += pairs[i];
        sum += pairs[i] * outcome_score(i);
    }
    if (count < 2)
        return NAN;
    double squares = 0;
    for (int i = 0; i < PAIR_OUTCOMES; i++)
        squares += pairs[i] * pow(outcome_score(i) - sum / count, 2);
    /* Pairs that all ended alike do not prove certainty: allow that one might differ by a point. */
    return sqrt(squares > 0 ? squares : 0.25) / count;
}

strength_estimate statistics_estimate(const match_score *score) {
    double games = match_score_games(score);
    if (games == 0)
        return (strength_estimate){NAN, NAN, NAN, NAN, false, NAN};
    double mean = (score->wins + 0.5 * score->draws) / games;
    double deviation = standard_error(score->pairs);
    double clamped = fmin(fmax(mean, 0.25 / games), 1 - 0.25 / games);
    strength_estimate estimate = {
        .score = mean,
        .score_error = z_95 * deviation,
        .elo = elo_of_score(clamped),
        .elo_is_clamped = score->wins == games || score->losses == games,
        .superiority = 0.5 * erfc((0.5 - mean) / deviation / M_SQRT2),
    };
    double low = clamped - estimate.score_error;
    double high = clamped + estimate.score_error;
    /* An interval that leaves 0 to 1 has no ends in Elo; the curve's slope scales it instead. */
    estimate.elo_error = low > 0 && high < 1
                             ? (elo_of_score(high) - elo_of_score(low)) / 2
                             : estimate.score_error * 400 / M_LN10 / (clamped * (1 - clamped));
    return estimate;
}

/* The greatest log-likelihood of `counts` among distributions whose mean is `mean`, less a
 * constant. That distribution is frequency / (1 + t (score - mean)), for the t at which it has the
 * mean; the sum below falls as t rises, so bisection finds it. */
static double best_log_likelihood(const double counts[PAIR_OUTCOMES], double mean) {
    enum { BISECTIONS = 60 };
    double low = -1 / (1 - mean);
    double high = 1 / mean;
    double likelihood = 0;
    for (int step = 0; step < BISECTIONS; step++) {
        double t = (low + high) / 2;
        double excess = 0;
        likelihood = 0;
        for (int i = 0; i < PAIR_OUTCOMES; i++) {
            double offset = outcome_score(i) - mean;
            excess += counts[i] * offset / (1 + t * offset);
            likelihood -= counts[i] * log1p(t * offset);
        }
        *(excess > 0 ? &low : &high) = t;
    }
    return likelihood;
}

sprt_state statistics_sprt(const match_score *score, const sprt_test *test) {
    const double unseen = 1e-3; /* keeps every outcome possible */
    double counts[PAIR_OUTCOMES];
    bool has_pairs = false;
    for (int i = 0; i < PAIR_OUTCOMES; i++) {
        counts[i] = score->pairs[i] > 0 ? score->pairs[i] : unseen;
        has_pairs |= score->pairs[i] > 0;
    }
    sprt_state state = {
        .lower = log(test->beta / (1 - test->alpha)),
        .upper = log((1 - test->beta) / test->alpha),
    };
    if (has_pairs) {
        state.llr = best_log_likelihood(counts, score_of_elo(test->elo1)) -
                    best_log_likelihood(counts, score_of_elo(test->elo0));
    }
    if (state.llr >= state.upper)
        state.verdict = SPRT_ACCEPT_H1;
    else if (state.llr <= state.lower)
        state.verdict = SPRT_ACCEPT_H0;
    return state;
}
