/* Brings the cores' evaluation nearer the host's, for the positions of this search. The host
 * compares the two on a sample of those that it evaluates, and fits what is left over to the pieces
 * that stand otherwise than at the root. Starts zeroed, as the cores' residuals do. */
#pragma once
#include "accel/accel.h"

/* Centipawns for White. The doubt is their variance, as a share of that of a sample's noise. */
typedef struct {
    float cp, doubt;
} estimate;

typedef struct {
    bool has_root;
    position root;
    estimate level; /* at the root */
    estimate values[PIECES + 1][SQUARES];
    int8_t given[CORE_RESIDUAL_ADDRESSES];
    bitboard touched[PIECES + 1]; /* since they were last given */
    int next_repeated;
} residual_fit;

/* Comes first in each search. What earlier ones learned is trusted less, the more the root has
 * changed. */
void residuals_move_root(residual_fit *fit, const position *root);

/* What the host is expected to add to the cores' evaluation, for the side to move. */
int residuals_expect(const residual_fit *fit, const position *pos);

/* Both evaluations are for the side to move. This is a Kalman filter that takes the estimates to be
 * independent: each learns in proportion to its doubt, which then shrinks. */
void residuals_learn(residual_fit *fit, const position *pos, int host_cp, int core_cp);

/* Gives the cores those that have moved by `least_cp` or more, and a few others in case any was
 * lost. Returns how many it looked at. */
int residuals_give(residual_fit *fit, accel *cores, int least_cp);
