/* The chances of a win, a draw and a loss, from a score and the material left. `zaffre tune wdl`
 * fits the model to the engine's games against itself; docs/analysis.md says how. */
#pragma once
#include "chess/position.h"

enum { WDL_MATERIAL_MAX = 78 };

/* Per mille, for the side whose score it is. They add up to 1000. */
typedef struct {
    int win, draw, loss;
} wdl_chances;

/* The chance of a win is a logistic curve of the score, and that of a loss its mirror image. Both
 * of the curve's numbers run linearly from bare kings to a full board. */
typedef struct {
    double even_cp[2];   /* the score that wins half of the games: bare, full */
    double spread_cp[2]; /* the rise in score that multiplies the odds of a win by e */
} wdl_model;

extern const wdl_model wdl_shipped;

/* Both sides' men, counted 1, 3, 3, 5 and 9, up to WDL_MATERIAL_MAX. */
int wdl_material(const position *pos);

/* From 0 to 1. */
double wdl_win_chance(const wdl_model *model, int score, int material);

/* By the shipped model. A mate, a table's win and a dead position are certain. */
wdl_chances wdl_of(int score, const position *pos);
