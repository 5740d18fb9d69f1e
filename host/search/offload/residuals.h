/* Brings the cores' evaluation nearer the host's, for the positions of this search. The host
 * compares the two on a sample of those that it evaluates, and fits what is left over to the pieces
 * that stand otherwise than at the root. Starts zeroed, as the cores' residuals do. */
#pragma once
#include "accel/accel.h"

typedef struct {
    bool has_root;
    position root;
    /* For White, in fractions of a centipawn. */
    int level; /* at the root */
    int values[PIECES + 1][SQUARES];
    int8_t given[CORE_RESIDUAL_ADDRESSES];
    bitboard touched[PIECES + 1]; /* since they were last given */
    int next_repeated;
} residual_fit;

/* Comes first in each search. What earlier ones learned fades by `fade_percent`. */
void residuals_move_root(residual_fit *fit, const position *root, int fade_percent);

/* What the host is expected to add to the cores' evaluation, for the side to move. */
int residuals_expect(const residual_fit *fit, const position *pos);

/* Both evaluations are for the side to move. A lesson is `rate_permille` of the surprise. */
void residuals_learn(residual_fit *fit, const position *pos, int host_cp, int core_cp,
                     int rate_permille);

/* Gives the cores those that have moved by `least_cp` or more, and a few others in case any was
 * lost. Returns how many it looked at. */
int residuals_give(residual_fit *fit, accel *cores, int least_cp);
