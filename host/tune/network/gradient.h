/* The error of a network on labelled positions, and its gradient. A family's members are a few men
 * from their parent, so they start from its sums, and its rows take their gradients all at once. */
#pragma once
#include "eval/network/network.h"
#include "tune/label/file.h"

/* The share of the points that a score is taken to be worth, from 0 to 1. Errors are measured in
 * this, so that they count most where the game is close. Its tails are long, so that more of a lead
 * is still better. */
float gradient_share_of(float score_cp);

/* Returns the sum of the squared errors. Unless `gradient` is NULL, adds theirs to it, laid out as
 * in learner.h; rounding is taken to change nothing. */
double gradient_add_family(const network *net, const label_family *family, float *gradient);
