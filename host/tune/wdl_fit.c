#include "tune/wdl_fit.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

enum { NUMBERS = 4, FIRST_STRIDE_CP = 32, NUMBER_MIN_CP = 5, NUMBER_MAX_CP = 2000 };
static const double LAST_STRIDE_CP = 0.2;
/* Keeps one freak game from steering the fit. */
static const double LEAST_CHANCE = 1e-4;

/* Reads "+0.25/12 0.081s". A mate, "book" and a lead past WDL_SCORE_MAX say nothing of the curve.
 */
static bool read_score(const char *comment, int *score) {
    char *end = NULL;
    double cp = comment ? 100 * strtod(comment, &end) : NAN;
    if (!(fabs(cp) <= WDL_SCORE_MAX) || end == comment || *end != '/' ||
        !memchr(comment, '.', (size_t)(end - comment)))
        return false;
    *score = (int)lround(cp);
    return true;
}

static bool was_played_out(const pgn_game *game) {
    const char *termination = pgn_find_tag(game, "Termination");
    return game->result != PGN_UNFINISHED &&
           (!termination || strcasecmp(termination, "normal") == 0 ||
            strcasecmp(termination, "adjudication") == 0);
}

static bool is_counted(const pgn_game *game, int color, const char *player) {
    const char *name = pgn_find_tag(game, color == WHITE ? "White" : "Black");
    return was_played_out(game) && (!player || (name && strcasecmp(name, player) == 0));
}

static wdl_outcome outcome_for(int color, pgn_result result) {
    if (result == PGN_DRAW)
        return WDL_DRAW;
    return (result == PGN_WHITE_WINS) == (color == WHITE) ? WDL_WIN : WDL_LOSS;
}

void wdl_samples_add(wdl_samples *samples, const pgn_game *game, const char *player) {
    const bool counts[COLORS] = {is_counted(game, WHITE, player), is_counted(game, BLACK, player)};
    int64_t before = samples->positions;
    position pos = game->start;
    for (int ply = 0; ply < game->ply_count; ply++) {
        int score;
        if (counts[pos.side] && read_score(game->plies[ply].comment, &score)) {
            int leader = score >= 0 ? pos.side : !pos.side;
            int step = (abs(score) + WDL_STEP_CP / 2) / WDL_STEP_CP;
            samples->counts[wdl_material(&pos)][step][outcome_for(leader, game->result)]++;
            samples->positions++;
        }
        pgn_advance(&pos, game->plies[ply].move);
    }
    samples->games += samples->positions > before;
    samples->skipped += samples->positions == before;
}

static void predict(const wdl_model *model, int material, int step, double chances[WDL_OUTCOMES]) {
    chances[WDL_WIN] = wdl_win_chance(model, step * WDL_STEP_CP, material);
    chances[WDL_LOSS] = wdl_win_chance(model, -step * WDL_STEP_CP, material);
    chances[WDL_DRAW] = 1 - chances[WDL_WIN] - chances[WDL_LOSS];
}

double wdl_log_loss(const wdl_samples *samples, const wdl_model *model) {
    double sum = 0;
    for (int material = 0; material <= WDL_MATERIAL_MAX; material++) {
        for (int step = 0; step < WDL_STEPS; step++) {
            const int64_t *counts = samples->counts[material][step];
            double chances[WDL_OUTCOMES];
            if (counts[WDL_WIN] + counts[WDL_DRAW] + counts[WDL_LOSS] == 0)
                continue;
            predict(model, material, step, chances);
            for (int outcome = 0; outcome < WDL_OUTCOMES; outcome++)
                if (counts[outcome])
                    sum -= (double)counts[outcome] * log(fmax(chances[outcome], LEAST_CHANCE));
        }
    }
    return sum / (double)samples->positions;
}

wdl_band wdl_compare(const wdl_samples *samples, const wdl_model *model, int low_cp, int high_cp) {
    wdl_band band = {0};
    for (int material = 0; material <= WDL_MATERIAL_MAX; material++) {
        for (int step = low_cp / WDL_STEP_CP; step < high_cp / WDL_STEP_CP && step < WDL_STEPS;
             step++) {
            const int64_t *counts = samples->counts[material][step];
            int64_t positions = counts[WDL_WIN] + counts[WDL_DRAW] + counts[WDL_LOSS];
            double chances[WDL_OUTCOMES];
            predict(model, material, step, chances);
            band.positions += positions;
            for (int outcome = 0; outcome < WDL_OUTCOMES; outcome++) {
                band.seen[outcome] += (double)counts[outcome];
                band.predicted[outcome] += (double)positions * chances[outcome];
            }
        }
    }
    for (int outcome = 0; outcome < WDL_OUTCOMES && band.positions; outcome++) {
        band.seen[outcome] /= (double)band.positions;
        band.predicted[outcome] /= (double)band.positions;
    }
    return band;
}

/* Moves each number in turn, either way, and keeps what helps. Returns whether anything did. */
static bool try_strides(const wdl_samples *samples, double stride, wdl_model *model, double *loss) {
    double before = *loss;
    for (int move = 0; move < 2 * NUMBERS; move++) {
        wdl_model trial = *model;
        double *numbers[NUMBERS] = {&trial.even_cp[0], &trial.even_cp[1], &trial.spread_cp[0],
                                    &trial.spread_cp[1]};
        double value = *numbers[move / 2] += move % 2 ? stride : -stride;
        double trial_loss = wdl_log_loss(samples, &trial);
        if (value >= NUMBER_MIN_CP && value <= NUMBER_MAX_CP && trial_loss < *loss) {
            *model = trial;
            *loss = trial_loss;
        }
    }
    return *loss < before;
}

status wdl_fit(const wdl_samples *samples, wdl_model *model, error_message *error) {
    *model = (wdl_model){.even_cp = {100, 100}, .spread_cp = {100, 100}};
    wdl_band all = wdl_compare(samples, model, 0, WDL_STEPS * WDL_STEP_CP);
    if (all.positions == 0)
        return error_set(error, STATUS_BAD_INPUT,
                         "no finished game has scores such as {+0.25/12}, as `match --pgn` writes");
    if (all.seen[WDL_DRAW] == 0 || all.seen[WDL_WIN] == 0)
        return error_set(error, STATUS_BAD_INPUT, "the games need both wins and draws; play more");
    double loss = wdl_log_loss(samples, model);
    for (double stride = FIRST_STRIDE_CP; stride >= LAST_STRIDE_CP;)
        if (!try_strides(samples, stride, model, &loss))
            stride /= 2;
    return STATUS_OK;
}
