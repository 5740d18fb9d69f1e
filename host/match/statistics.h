/* What a match's results say about strength. Two games on one opening are not independent, so the
 * pair is the sample: it scores 0, 1/2, 1, 3/2 or 2 (the pentanomial model). Elo is logistic,
 * unless it is called normalised: that is the score's lead over a half in standard deviations of a
 * game, times 800 / ln 10. */
#pragma once
#include <stdbool.h>

enum { PAIR_OUTCOMES = 5, SPRT_MAX_ELO = 1000, SPRT_MAX_NORMALISED_ELO = 200 };

/* All for one engine. */
typedef struct {
    int wins, draws, losses;
    int pairs[PAIR_OUTCOMES]; /* finished pairs, by their half points */
} match_score;

/* Errors are half the width of a 95% interval. What the games cannot yet tell is NaN. */
typedef struct {
    double score, score_error; /* from 0 to 1 */
    double elo, elo_error;
    bool elo_is_clamped; /* one side has every point, so `elo` is for a quarter point less */
    double superiority;  /* the likelihood that it is the stronger */
    double normalised_elo, normalised_elo_error;
} strength_estimate;

static inline int match_score_games(const match_score *score) {
    return score->wins + score->draws + score->losses;
}

static inline double match_score_points(const match_score *score) {
    return score->wins + 0.5 * score->draws;
}

strength_estimate statistics_estimate(const match_score *score);

/* A sequential probability ratio test of "the gain is elo1" against "it is elo0". */
typedef struct {
    double elo0, elo1;
    double alpha; /* the chance of accepting elo1 when elo0 is true */
    double beta;  /* and the reverse */
    bool is_normalised;
} sprt_test;

typedef enum { SPRT_UNDECIDED, SPRT_ACCEPT_H0, SPRT_ACCEPT_H1 } sprt_verdict;

typedef struct {
    double llr, lower, upper; /* the log-likelihood ratio, and the bounds that end the test */
    sprt_verdict verdict;
} sprt_state;

sprt_state statistics_sprt(const match_score *score, const sprt_test *test);
