#include "tune/label/parents.h"

#include <stdlib.h>

#include "base/util.h"
#include "chess/fen.h"
#include "chess/movegen.h"
#include "engine/engine.h"
#include "knowledge/book.h"

enum {
    BOOK_PLIES_MAX = 16,
    RANDOM_PLIES_MAX = 4,
    UNBOOKED_RANDOM_PLIES = 8,
    PLIES_MAX = 300,
    SHUFFLING_PLIES = 24,
    /* Close positions decide games, so most games are taken back a little once they are decided. */
    DECIDED_CP = 300,
    TAKE_BACKS_MAX = 6,
    TAKE_BACK_PLIES = 8,
    WON_CP = 900,
    PLAYED_OUT_ONE_IN = 5,
    LINE_PLIES_MAX = 4,
    STRAY_ONE_IN = 3,
};

struct parent_source {
    engine *player;
    book *openings;
    rng random;
    search_limits limits;
    search_result found;
    bool is_playing, is_played_out;
    int ply, take_backs;
    game_state recent[TAKE_BACK_PLIES + 1]; /* by ply, in a ring */
};

static game_state *game_of(parent_source *self) {
    return &self->recent[self->ply % COUNT_OF(self->recent)];
}

status parent_source_open(uint64_t seed, int64_t nodes, parent_source **source,
                          error_message *error) {
    parent_source *self = calloc(1, sizeof *self);
    if (!self)
        return error_set(error, STATUS_FAILED, "out of memory for self-play");
    self->random.state = seed;
    self->limits.nodes = (uint64_t)nodes;
    engine_options options = engine_default_options();
    options.hash_mb = 1;
    options.use_network = false; /* so that a network's faults do not choose its own lessons */
    status result = engine_options_set(&options, "MateProofs", "false", error);
    if (result == STATUS_OK)
        result = engine_open(&options, &self->player, error);
    if (result == STATUS_OK)
        result = book_open(NULL, &self->openings, error);
    if (result == STATUS_OK)
        *source = self;
    else
        parent_source_close(self);
    return result;
}

void parent_source_close(parent_source *source) {
    if (!source)
        return;
    engine_close(source->player);
    book_close(source->openings);
    free(source);
}

/* The hash table and histories are kept: they make the games differ. */
static void start_game(parent_source *self) {
    position start = fen_start_position();
    self->ply = 0;
    game_state *game = game_of(self);
    game_start(game, &start);
    int book_plies = rng_between(&self->random, 0, BOOK_PLIES_MAX);
    for (int ply = 0; ply < book_plies; ply++) {
        chess_move move = book_pick(self->openings, &game->pos, game->last_move, &self->random);
        if (move)
            game_play(game, move);
    }
    int most = book_plies < RANDOM_PLIES_MAX ? UNBOOKED_RANDOM_PLIES : RANDOM_PLIES_MAX;
    for (int left = rng_between(&self->random, 1, most); left > 0; left--)
        game_play_random(game, &self->random);
    self->take_backs = rng_between(&self->random, 0, TAKE_BACKS_MAX);
    self->is_played_out = rng_below(&self->random, PLAYED_OUT_ONE_IN) == 0;
    self->is_playing = true;
}

static bool is_over(parent_source *self) {
    const game_state *game = game_of(self);
    return !self->is_playing || self->ply >= PLIES_MAX || game->pos.rule50 >= SHUFFLING_PLIES ||
           game_check_ending(game) != GAME_ONGOING;
}

static void go_on(parent_source *self) {
    int lead = abs(self->found.best.score);
    if (lead >= DECIDED_CP && self->take_backs > 0) {
        self->take_backs--;
        self->is_playing = self->ply >= TAKE_BACK_PLIES;
        self->ply = max_int(self->ply - TAKE_BACK_PLIES, 0);
        /* The ring's older games are now from the line that was taken back. */
        game_state kept = *game_of(self);
        for (int i = 0; i < COUNT_OF(self->recent); i++)
            self->recent[i] = kept;
        return;
    }
    game_state next = *game_of(self);
    game_play(&next, search_best_move(&self->found));
    self->ply++;
    *game_of(self) = next;
    self->is_playing = lead < WON_CP || self->is_played_out;
}

/* Somewhere along the best line, and at times one stray move off it, as most of a tree is. */
static position wander(parent_source *self) {
    const variation *line = &self->found.best.pv;
    position pos = game_of(self)->pos;
    int plies = rng_between(&self->random, 0, min_int(line->length, LINE_PLIES_MAX));
    for (int ply = 0; ply < plies; ply++)
        position_advance(&pos, line->moves[ply]);
    chess_move moves[MOVES_MAX];
    int count = rng_below(&self->random, STRAY_ONE_IN) == 0 ? movegen_all(&pos, moves) : 0;
    if (count > 0)
        position_advance(&pos, moves[rng_below(&self->random, count)]);
    return pos;
}

status parent_source_next(parent_source *source, position *parent, error_message *error) {
    do {
        while (is_over(source))
            start_game(source);
        status result = engine_search(source->player, game_of(source), &source->limits, NULL,
                                      &source->found, error);
        if (result != STATUS_OK)
            return result;
        *parent = wander(source);
        go_on(source);
    } while (parent->checkers || movegen_count(parent) == 0);
    parent->rule50 = 0;
    return STATUS_OK;
}
