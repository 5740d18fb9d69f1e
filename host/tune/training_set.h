/* The quiet positions that regression learns from, kept game by game. Not thread-safe. */
#pragma once
#include "chess/pgn.h"
#include "tune/sample.h"

typedef struct {
    sample terms;
    uint16_t ply;
    int16_t search_cp; /* for White, or SCORE_NONE */
} training_position;

/* A labelled position from EPD is a game of one. */
typedef struct {
    float result; /* White's share of the point */
    int last_ply;
    int position_count, feature_count;
    training_position positions[]; /* followed by their features, in the same order */
} training_game;

static inline const feature *training_game_features(const training_game *game) {
    return (const feature *)(game->positions + game->position_count);
}

typedef struct {
    training_game **games;
    int game_count, capacity;
    int64_t position_count;
} game_list;

typedef struct training_scratch training_scratch;

typedef struct {
    game_list fitted, held_out;
    int64_t duplicates;   /* games, or labelled positions, seen before */
    int64_t unfinished;   /* games with no result */
    int64_t unreadable;   /* games or lines */
    uint64_t fingerprint; /* of everything kept, and its order */
    training_scratch *scratch;
} training_set;

/* Holds out about that share of the games, picked by their moves so that a game is always on the
 * same side, and keeps one quiet position in `thinning`. Returns NULL when memory runs out. */
training_set *training_set_create(double held_out_share, int thinning);
void training_set_destroy(training_set *set); /* takes NULL */

/* These fail only when memory runs out. */
status training_set_add_game(training_set *set, const pgn_game *game, error_message *error);
status training_set_add_position(training_set *set, const position *pos, float result,
                                 error_message *error);

/* Not in check, and no capture or promotion plainly wins material. */
bool training_position_is_quiet(const position *pos);

/* How many of the host's tunable weights at least `min_games` of the fitted games depend on. */
int training_set_weights_exercised(const training_set *set, int min_games);
