/* Seeded positions and weights for the tests of the evaluation and the tuner. */
#pragma once
#include "chess/fen.h"
#include "chess/game.h"
#include "eval/weights.h"

/* The next position of an endless series of random games, which reach endings and promotions. */
static inline const position *next_random_position(game_state *game, rng *random) {
    if (game->pos.fullmove == 0 || game->pos.fullmove > 150 ||
        game_play_random(game, random) == MOVE_NONE) {
        position start = fen_start_position();
        game_start(game, &start);
    }
    return &game->pos;
}

/* Plain values plus noise in every weight, so that no term can hide behind a zero. */
static inline void set_random_weights(eval_weights *weights, rng *random, int noise) {
    weights_set_plain(weights);
    for (int pair = 0; pair < WEIGHT_PAIRS; pair++) {
        int middle = rng_between(random, -noise, noise);
        int end = rng_between(random, -noise, noise);
        weights_set(weights, pair, weights_get(weights, pair) + pair_make(middle, end));
    }
}
