#include "match/statistics.h"

#include <assert.h>
#include <math.h>

static const double z_95 = 1.959963984540054;

/* The normalised Elo of a lead of one standard deviation of a pair, which is two games. */
static const double elo_per_deviation = 800 / M_LN10 / M_SQRT2;

static double elo_of_score(double score) {
    return 400 * log10(score / (1 - score));
}

static double score_of_elo(double elo) {
    return 1 / (1 + pow(10, -elo / 400));
}

static double outcome_score(int outcome) {
    return outcome / (PAIR_OUTCOMES - 1.0);
}

typedef struct {
    double count, mean, variance;
} pair_moments;

static pair_moments moments_of(const double weights[PAIR_OUTCOMES]) {
    pair_moments moments = {0};
    for (int i = 0; i < PAIR_OUTCOMES; i++) {
        moments.count += weights[i];
        moments.mean += weights[i] * outcome_score(i);
    }
    moments.mean /= moments.count;
    for (int i = 0; i < PAIR_OUTCOMES; i++)
        moments.variance += weights[i] * pow(outcome_score(i) - moments.mean, 2) / moments.count;
    return moments;
}

/* The variance is NaN until there are two pairs. */
static pair_moments moments_seen(const int pairs[PAIR_OUTCOMES]) {
    double counts[PAIR_OUTCOMES];
    for (int i = 0; i < PAIR_OUTCOMES; i++)
        counts[i] = pairs[i];
    pair_moments moments = moments_of(counts);
    /* Pairs that all ended alike do not prove certainty: allow that one might differ by a point. */
    if (moments.variance == 0)
        moments.variance = 0.25 / moments.count;
    if (moments.count < 2)
        moments.variance = NAN;
    return moments;
}

strength_estimate statistics_estimate(const match_score *score) {
    double games = match_score_games(score);
    if (games == 0)
        return (strength_estimate){NAN, NAN, NAN, NAN, false, NAN, NAN, NAN};
    double mean = match_score_points(score) / games;
    pair_moments pairs = moments_seen(score->pairs);
    double deviation = sqrt(pairs.variance / pairs.count);
    double clamped = fmin(fmax(mean, 0.25 / games), 1 - 0.25 / games);
    strength_estimate estimate = {
        .score = mean,
        .score_error = z_95 * deviation,
        .elo = elo_of_score(clamped),
        .elo_is_clamped = score->wins == games || score->losses == games,
        .superiority = 0.5 * erfc((0.5 - mean) / deviation / M_SQRT2),
        .normalised_elo = elo_per_deviation * (pairs.mean - 0.5) / sqrt(pairs.variance),
        .normalised_elo_error =
            pairs.count < 2 ? NAN : elo_per_deviation * z_95 / sqrt(pairs.count),
    };
    double low = clamped - estimate.score_error;
    double high = clamped + estimate.score_error;
    /* An interval that leaves 0 to 1 has no ends in Elo; the curve's slope scales it instead. */
    estimate.elo_error = low > 0 && high < 1
                             ? (elo_of_score(high) - elo_of_score(low)) / 2
                             : estimate.score_error * 400 / M_LN10 / (clamped * (1 - clamped));
    return estimate;
}

/* Finds the distribution under which `counts` are likeliest, among those where `offsets` average
 * zero, and returns that log-likelihood less a constant. It is count / (1 + t offset) for some t;
 * the average falls as t rises, so bisection finds it. There must be offsets of both signs. */
static double fit(const double counts[PAIR_OUTCOMES], const double offsets[PAIR_OUTCOMES],
                  double fitted[PAIR_OUTCOMES]) {
    enum { BISECTIONS = 60 };
    double low = -INFINITY;
    double high = INFINITY;
    for (int i = 0; i < PAIR_OUTCOMES; i++) {
        low = offsets[i] > 0 ? fmax(low, -1 / offsets[i]) : low;
        high = offsets[i] < 0 ? fmin(high, -1 / offsets[i]) : high;
    }
    assert(isfinite(low) && isfinite(high));
    double t = 0;
    for (int step = 0; step < BISECTIONS; step++) {
        t = (low + high) / 2;
        double excess = 0;
        for (int i = 0; i < PAIR_OUTCOMES; i++) {
            fitted[i] = counts[i] / (1 + t * offsets[i]);
            excess += fitted[i] * offsets[i];
        }
        *(excess > 0 ? &low : &high) = t;
    }
    double likelihood = 0;
    for (int i = 0; i < PAIR_OUTCOMES; i++)
        likelihood -= counts[i] * log1p(t * offsets[i]);
    return likelihood;
}

static double logistic_likelihood(const double counts[PAIR_OUTCOMES], double elo) {
    double offsets[PAIR_OUTCOMES];
    double fitted[PAIR_OUTCOMES];
    for (int i = 0; i < PAIR_OUTCOMES; i++)
        offsets[i] = outcome_score(i) - score_of_elo(elo);
    return fit(counts, offsets, fitted);
}

/* The condition, mean - 1/2 = lead x deviation, is not linear in the distribution. So each round
 * takes the deviation's tangent at the last fit, which is the method of Michel Van den Bergh. The
 * first tangent has offsets of both signs up to SPRT_MAX_NORMALISED_ELO, and a fit keeps that so.
 */
static double normalised_likelihood(const double counts[PAIR_OUTCOMES], double elo) {
    enum { ROUNDS = 16 };
    double lead = elo / elo_per_deviation;
    double fitted[PAIR_OUTCOMES] = {1, 1, 1, 1, 1};
    double likelihood = 0;
    for (int round = 0; round < ROUNDS; round++) {
        pair_moments last = moments_of(fitted);
        double offsets[PAIR_OUTCOMES];
        for (int i = 0; i < PAIR_OUTCOMES; i++) {
            double square = pow(outcome_score(i) - last.mean, 2);
            double deviation = (last.variance + square) / (2 * sqrt(last.variance));
            offsets[i] = outcome_score(i) - 0.5 - lead * deviation;
        }
        likelihood = fit(counts, offsets, fitted);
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
        double (*likelihood)(const double *, double) =
            test->is_normalised ? normalised_likelihood : logistic_likelihood;
        state.llr = likelihood(counts, test->elo1) - likelihood(counts, test->elo0);
    }
    if (state.llr >= state.upper)
        state.verdict = SPRT_ACCEPT_H1;
    else if (state.llr <= state.lower)
        state.verdict = SPRT_ACCEPT_H0;
    return state;
}
