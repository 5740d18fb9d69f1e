#include "engine/engine.h"

#include <stdlib.h>
#include <string.h>
#include <sys/random.h>

#include "engine/level.h"
#include "engine/remote.h"
#include "eval/weights.h"
#include "knowledge/book.h"

/* Exactly one of `local` and `launched` is in use. */
struct engine {
    engine_options options;
    eval_weights *weights;
    bool has_given_weights; /* which select the hand-written evaluation */
    bool has_fixed_ranks;   /* a launcher outside chose them */
    team *local;
    remote *launched;
    book *openings; /* NULL while it is not used */
    rng random;
    uint64_t persona; /* a level's seed, for this game */
};

static status configure_in_place(engine *self, const engine_options *options,
                                 const eval_weights *weights, error_message *error) {
    eval_weights *distorted = options->limits_strength ? malloc(sizeof *distorted) : NULL;
    if (options->limits_strength && !distorted)
        return error_set(error, STATUS_FAILED, "out of memory for the weights");
    if (distorted) {
        *distorted = *weights;
        level_distort(options->elo, self->persona, distorted);
        weights = distorted;
    }
    engine_options meant = *options;
    meant.use_network &= !self->has_given_weights && !options->limits_strength;
    status result = self->local ? team_configure(self->local, &meant, weights, error)
                                : remote_configure(self->launched, &meant, weights, error);
    free(distorted);
    return result;
}

static void dismiss(engine *self) {
    team_close(self->local);
    self->local = NULL;
    remote_destroy(self->launched);
    self->launched = NULL;
}

/* The old ranks go only once the new ones are ready. */
static status replace_ranks(engine *self, const engine_options *options,
                            const eval_weights *weights, error_message *error) {
    engine fresh = {.persona = self->persona, .has_given_weights = self->has_given_weights};
    status result = STATUS_OK;
    if (options->ranks == 1)
        result = team_open(false, &fresh.local, error);
    else if (!(fresh.launched = remote_create(options->ranks)))
        result = error_set(error, STATUS_FAILED, "out of memory for the ranks");
    if (result == STATUS_OK)
        result = configure_in_place(&fresh, options, weights, error);
    if (result != STATUS_OK) {
        dismiss(&fresh);
        return result;
    }
    dismiss(self);
    self->local = fresh.local;
    self->launched = fresh.launched;
    return STATUS_OK;
}

static status apply(engine *self, const engine_options *options, const eval_weights *weights,
                    error_message *error) {
    if (options->ranks == self->options.ranks && (self->local || self->launched))
        return configure_in_place(self, options, weights, error);
    if (self->has_fixed_ranks)
        return error_set(error, STATUS_BAD_INPUT,
                         "the launcher started %d ranks, and that cannot change",
                         self->options.ranks);
    return replace_ranks(self, options, weights, error);
}

static void reseed(engine *self, int seed) {
    self->random.state = (uint64_t)seed;
    if (seed == 0 && getrandom(&self->random.state, sizeof self->random.state, 0) < 0)
        self->random.state = (uint64_t)clock_now_ns(clock_real());
    self->persona = rng_next(&self->random);
}

/* A named book is opened even while it is not used, so that a wrong name is reported at once. */
static status open_book(const engine_options *options, book **opened, error_message *error) {
    return *options->book_path || options->own_book
               ? book_open(*options->book_path ? options->book_path : NULL, opened, error)
               : STATUS_OK;
}

static status open_engine(const engine_options *options, bool join, engine **opened,
                          error_message *error) {
    engine *self = calloc(1, sizeof *self);
    if (!self)
        return error_set(error, STATUS_FAILED, "out of memory for the engine");
    *self = (engine){.options = *options, .has_fixed_ranks = join};
    status result = join ? team_open(true, &self->local, error) : STATUS_OK;
    if (result == STATUS_OK && join)
        self->options.ranks = team_size(self->local);
    reseed(self, options->seed);
    if (result == STATUS_OK)
        result = open_book(options, &self->openings, error);
    if (result == STATUS_OK)
        result = engine_load_weights(self, NULL, error);
    if (result != STATUS_OK) {
        engine_close(self);
        return result;
    }
    *opened = self;
    return STATUS_OK;
}

status engine_open(const engine_options *options, engine **opened, error_message *error) {
    return open_engine(options, false, opened, error);
}

status engine_open_as_launched(const engine_options *options, engine **opened,
                               error_message *error) {
    return open_engine(options, cluster_was_launched(), opened, error);
}

void engine_close(engine *self) {
    if (!self)
        return;
    dismiss(self);
    book_close(self->openings);
    free(self->weights);
    free(self);
}

const engine_options *engine_current_options(const engine *self) {
    return &self->options;
}

status engine_configure(engine *self, const engine_options *options, error_message *error) {
    book *openings = NULL;
    status result = open_book(options, &openings, error);
    if (result == STATUS_OK && options->seed != self->options.seed)
        reseed(self, options->seed);
    if (result == STATUS_OK)
        result = apply(self, options, self->weights, error);
    book_close(result == STATUS_OK ? self->openings : openings);
    if (result == STATUS_OK) {
        self->options = *options;
        self->openings = openings;
    }
    return result;
}

static status use_weights(engine *self, const eval_weights *weights, bool are_given,
                          error_message *error) {
    if (!self->weights && !(self->weights = malloc(eval_weights_size())))
        return error_set(error, STATUS_FAILED, "out of memory for the weights");
    bool were_given = self->has_given_weights;
    self->has_given_weights = are_given;
    status result = apply(self, &self->options, weights, error);
    if (result == STATUS_OK)
        memcpy(self->weights, weights, eval_weights_size());
    else
        self->has_given_weights = were_given;
    return result;
}

status engine_use_weights(engine *self, const eval_weights *weights, error_message *error) {
    return use_weights(self, weights, true, error);
}

status engine_load_weights(engine *self, const char *path, error_message *error) {
    eval_weights *weights;
    status result = eval_weights_load(path, &weights, error);
    if (result != STATUS_OK)
        return result;
    result = use_weights(self, weights, path != NULL, error);
    free(weights);
    return result;
}

status engine_prepare(engine *self, error_message *error) {
    return self->launched ? remote_prepare(self->launched, error) : STATUS_OK;
}

status engine_new_game(engine *self, error_message *error) {
    status result = STATUS_OK;
    if (self->options.limits_strength) {
        self->persona = rng_next(&self->random);
        result = configure_in_place(self, &self->options, self->weights, error);
    }
    if (result == STATUS_OK && self->local)
        team_new_game(self->local);
    else if (result == STATUS_OK)
        result = remote_new_game(self->launched, error);
    return result;
}

/* Analysis, which has no limit or wants several lines or certain moves, gets no book move. */
static chess_move consult_book(engine *self, const game_state *game, const search_limits *limits) {
    bool is_play = (limits->has_clock || limits->movetime_ms || limits->depth || limits->nodes) &&
                   !limits->mate_moves && !limits->move_count && self->options.search.multi_pv == 1;
    chess_move move = self->options.own_book && is_play
                          ? book_pick(self->openings, &game->pos, game->last_move, &self->random)
                          : MOVE_NONE;
    game_state after = *game;
    if (move)
        game_play(&after, move);
    return game_check_ending(&after) == GAME_REPETITION ? MOVE_NONE : move;
}

/* A moment's search of a book move alone gives it a score and a reply to ponder on. */
static search_limits limits_for_book_move(chess_move move, const search_limits *given) {
    enum { BOOK_NODES = 1000 };
    return (search_limits){.depth = given->depth,
                           .nodes = given->nodes && given->nodes < BOOK_NODES ? given->nodes
                                                                              : BOOK_NODES,
                           .move_count = 1,
                           .moves = {move},
                           .is_unaided = true};
}

status engine_search(engine *self, const game_state *game, const search_limits *limits,
                     const search_listener *listener, search_result *result, error_message *error) {
    chess_move known = consult_book(self, game, limits);
    if (known) {
        search_limits glance = limits_for_book_move(known, limits);
        status outcome = engine_search(self, game, &glance, NULL, result, error);
        result->is_from_book = true;
        return outcome;
    }
    search_limits lowered = *limits;
    if (self->options.limits_strength)
        level_limit(self->options.elo, &lowered);
    limits = &lowered;
    if (self->launched)
        return remote_search(self->launched, game, limits, listener, result, error);
    team_search(self->local, game, limits, listener, result);
    return STATUS_OK;
}

status engine_search_afresh(engine *self, const position *pos, const search_limits *limits,
                            search_result *result, error_message *error) {
    game_state game;
    game_start(&game, pos);
    status outcome = engine_new_game(self, error);
    return outcome == STATUS_OK ? engine_search(self, &game, limits, NULL, result, error) : outcome;
}
