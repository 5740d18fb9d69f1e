/* Fits the model of eval/wdl.h to games in which each move has its player's score, as `match`
 * writes them. Only counts are kept, so the games may be any number. */
#pragma once
#include "chess/pgn.h"
#include "eval/wdl.h"

enum { WDL_SCORE_MAX = 1000, WDL_STEP_CP = 5, WDL_STEPS = WDL_SCORE_MAX / WDL_STEP_CP + 1 };
typedef enum { WDL_WIN, WDL_DRAW, WDL_LOSS, WDL_OUTCOMES } wdl_outcome;

/* Start it zeroed. A position is counted for the side that is ahead. */
typedef struct {
    int64_t games, skipped, positions;
    int64_t counts[WDL_MATERIAL_MAX + 1][WDL_STEPS][WDL_OUTCOMES];
} wdl_samples;

/* Counts the positions of `player`'s moves, or with NULL of both sides'. Skips a game with no such
 * score, no result, or one that a clock or a fault ended. */
void wdl_samples_add(wdl_samples *samples, const pgn_game *game, const char *player);

/* The likeliest model. STATUS_BAD_INPUT unless there are both draws and decisive games. */
status wdl_fit(const wdl_samples *samples, wdl_model *model, error_message *error);

/* The mean of minus the logarithm of the chance that the model gave to what happened. */
double wdl_log_loss(const wdl_samples *samples, const wdl_model *model);

typedef struct {
    int64_t positions;
    double seen[WDL_OUTCOMES], predicted[WDL_OUTCOMES]; /* shares of them */
} wdl_band;

/* For the scores from `low_cp` to just under `high_cp`. */
wdl_band wdl_compare(const wdl_samples *samples, const wdl_model *model, int low_cp, int high_cp);
