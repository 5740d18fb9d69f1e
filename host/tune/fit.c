#include "tune/fit.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "base/random.h"

enum { BATCH_MAX_POSITIONS = 8192, BATCHES_MIN = 32 };

static const float mean_decay = 0.9F;
static const float variance_decay = 0.995F;
static const float gradient_floor = 1e-9F; /* Adam's epsilon, for the mean gradient of a batch */

/* How far a weight is expected to lie from its start, in centipawns, and how fast it may move. */
static const struct {
    float spread;
    real_pair pace;
} priors[] = {
    [PRIOR_FREE] = {300, {2, 2}},         [PRIOR_TABLE] = {30, {1, 1}},
    [PRIOR_CURVE] = {60, {1, 1}},         [PRIOR_DETAIL] = {7, {0.4F, 0.4F}},
    [PRIOR_RESIDUAL] = {5, {0.3F, 0.3F}}, [PRIOR_ENDGAME] = {15, {0, 0.5F}},
    [PRIOR_FIXED] = {1, {0, 0}},
};
static const float curve_bend_spread = 4;

static float expected_share(float lead_cp, float scale_cp) {
    return 1 / (1 + expf(-lead_cp / scale_cp));
}

static double square(float value) {
    return value * value;
}

/* Walks a game backwards, so that each position's target can blend all that came after it. Adds to
 * `loss`, and to `gradient` unless it is NULL. */
static void learn_game(const training_game *game, const real_pair *weights,
                       const fit_options *options, fit_loss *loss, real_pair *gradient) {
    const feature *features = training_game_features(game) + game->feature_count;
    float scale = (float)options->scale_cp;
    float decay = (float)options->result_decay;
    float target = game->result;
    int later_ply = game->last_ply;
    for (int index = game->position_count - 1; index >= 0; index--) {
        const training_position *item = &game->positions[index];
        features -= item->terms.sum_end[SUMS - 1];
        sample_value value = sample_evaluate(&item->terms, features, weights);
        float host = expected_share(value.host_cp, scale);
        float core = expected_share(value.core_cp, scale);
        float kept = powf(decay, (float)(later_ply - item->ply));
        later_ply = item->ply;
        bool searched = item->search_cp != SCORE_NONE;
        if (searched) {
            target = kept * target + (1 - kept) * expected_share(item->search_cp, scale);
        }
        loss->host += square(host - game->result);
        loss->core += square(core - game->result);
        loss->target += square(host - target);
        if (gradient) {
            float factor = 2 * (searched ? (float)options->selfplay_weight : 1) / scale;
            sample_add_gradient(&item->terms, features, &value,
                                factor * (host - target) * host * (1 - host),
                                factor * (core - target) * core * (1 - core), gradient);
        }
        if (!searched) { /* its own evaluation informs only the positions before it */
            target = kept * target + (1 - kept) * host;
        }
    }
}

static fit_loss mean_loss(fit_loss total, const game_list *games) {
    double count = games->position_count ? (double)games->position_count : NAN;
    return (fit_loss){total.host / count, total.core / count, total.target / count};
}

fit_loss fit_measure(const real_pair *weights, const game_list *games, const fit_options *options) {
    fit_loss total = {0};
    for (int index = 0; index < games->game_count; index++) {
        learn_game(games->games[index], weights, options, &total, NULL);
    }
    return mean_loss(total, games);
}

/* The gradient of strength * (change / spread)^2 for each weight, and likewise for each bend in a
 * curve. */
static void add_regularisation(const weight_group *group, const real_pair *weights,
                               const real_pair *prior, float strength, real_pair *gradient) {
    float spread = priors[group->prior].spread;
    for (int index = 0; index < group->count; index++) {
        int pair = group->first + index;
        real_pair change = weights[pair] - prior[pair];
        gradient[pair] += change * (2 * strength / (spread * spread));
        if (group->prior == PRIOR_CURVE && index % group->columns >= 2) {
            real_pair bend = change - 2 * (weights[pair - 1] - prior[pair - 1]) +
                             (weights[pair - 2] - prior[pair - 2]);
            real_pair slope = bend * (2 * strength / (curve_bend_spread * curve_bend_spread));
            gradient[pair] += slope;
            gradient[pair - 1] -= 2 * slope;
            gradient[pair - 2] += slope;
        }
    }
}

/* Takes the gradient summed over `batch_size` positions, and clears it. */
static void take_step(fit_state *state, const real_pair *prior, real_pair *gradient,
                      float batch_size, float strength, float rate) {
    state->steps++;
    float mean_bias = 1 - powf(mean_decay, (float)state->steps);
    float variance_bias = 1 - powf(variance_decay, (float)state->steps);
    for (int index = 0; index < weights_group_count(); index++) {
        weight_group group = weights_group(index);
        add_regularisation(&group, state->weights, prior, strength, gradient);
        real_pair step = priors[group.prior].pace * (rate / mean_bias);
        for (int pair = group.first; pair < group.first + group.count; pair++) {
            real_pair slope = gradient[pair] / batch_size;
            gradient[pair] = (real_pair){0, 0};
            state->mean[pair] += (slope - state->mean[pair]) * (1 - mean_decay);
            state->variance[pair] += (slope * slope - state->variance[pair]) * (1 - variance_decay);
            real_pair variance = state->variance[pair] / variance_bias;
            real_pair noise = {sqrtf(variance[0]), sqrtf(variance[1])};
            state->weights[pair] -= state->mean[pair] * step / (noise + gradient_floor);
        }
    }
}

static void shuffle(int *order, int count, rng random) {
    for (int index = 0; index < count; index++) {
        int other = rng_below(&random, index + 1);
        order[index] = order[other];
        order[other] = index;
    }
}

bool fit_epoch(fit_state *state, const real_pair *prior, const game_list *games,
               const fit_options *options, fit_loss *loss) {
    int *order = calloc((size_t)games->game_count + 1, sizeof *order);
    real_pair *gradient = calloc(WEIGHT_PAIRS, sizeof *gradient);
    if (!order || !gradient) {
        free(order);
        free(gradient);
        return false;
    }
    shuffle(order, games->game_count, (rng){((uint64_t)options->seed << 20) + state->epochs_done});
    double all = (double)games->position_count;
    double batch_size = fmin(BATCH_MAX_POSITIONS, all / BATCHES_MIN);
    double done = 0;
    double in_batch = 0;
    fit_loss total = {0};
    for (int index = 0; index < games->game_count; index++) {
        const training_game *game = games->games[order[index]];
        learn_game(game, state->weights, options, &total, gradient);
        in_batch += game->position_count;
        if (in_batch >= batch_size || index + 1 == games->game_count) {
            /* The rate falls to zero, which averages out the noise of the batches. */
            double left = 1 - (state->epochs_done + done / all) / (double)options->epochs;
            take_step(state, prior, gradient, (float)batch_size,
                      (float)(options->regularisation * in_batch / all),
                      (float)(options->rate * left * left));
            done += in_batch;
            in_batch = 0;
        }
    }
    state->epochs_done++;
    *loss = mean_loss(total, games);
    free(order);
    free(gradient);
    return true;
}

void fit_restart(fit_state *state) {
    state->epochs_done = 0;
    state->steps = 0;
    memset(state->mean, 0, sizeof state->mean);
    memset(state->variance, 0, sizeof state->variance);
}
