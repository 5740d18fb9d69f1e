#include "tune/selfplay_game.h"

#include <inttypes.h>
#include <stdlib.h>

#include "chess/fen.h"
#include "engine/engine.h"
#include "tune/selfplay_record.h"

enum {
    RANDOM_PLIES = 8, /* and one more in half of the games */
    GAME_MAX_PLIES = 400,
    WON_CP = 800,
    WON_PLIES = 6,
    LEVEL_CP = 12,
    LEVEL_PLIES = 12,
    LEVEL_FROM_PLY = 70,
    NODES_PER_HASH_MB = 8192,
    HASH_MB_MAX = 64,
    NUMBER_BYTES = 24,
};

struct selfplay_player {
    engine *engine;

    search_limits limits;
    search_result found;
    pgn_tag tags[4];
    char version_text[NUMBER_BYTES], round_text[NUMBER_BYTES], ply_count_text[NUMBER_BYTES];
    pgn_ply plies[GAME_MAX_PLIES];
    char score_texts[GAME_MAX_PLIES][NUMBER_BYTES];
};

status selfplay_player_open(const eval_weights *weights, int64_t nodes, selfplay_player **player,
                            error_message *error) {
    selfplay_player *self = calloc(1, sizeof *self);
    if (!self) {
        return error_set(error, STATUS_FAILED, "out of memory for self-play; use fewer threads");
    }
    self->limits.nodes = (uint64_t)nodes;
    engine_options options = engine_default_options();
    /* A small table stays in the cache, and is cleared quickly between games. */
    options.hash_mb = clamp_int((int)(nodes / NODES_PER_HASH_MB), 1, HASH_MB_MAX);
    status result = engine_open(&options, &self->engine, error);
    if (result == STATUS_OK) {
        result = engine_use_weights(self->engine, weights, error);
    }
    if (result != STATUS_OK) {
        selfplay_player_close(self);
        return result;
    }
    *player = self;
    return STATUS_OK;
}

void selfplay_player_close(selfplay_player *player) {
    if (player) {
        engine_close(player->engine);
        free(player);
    }
}

/* Random moves give the lopsided and ugly positions that a search meets and masters avoid. */
static int play_opening(selfplay_player *player, rng *random, game_state *game) {
    position start = fen_start_position();
    int length = RANDOM_PLIES + rng_below(random, 2);
    do {
        game_start(game, &start);
        for (int ply = 0; ply < length; ply++) {
            player->plies[ply] = (pgn_ply){.move = game_play_random(game, random)};
        }
    } while (game_check_ending(game) != GAME_ONGOING);
    return length;
}

/* How many plies in a row the score has said the same. */
typedef struct {
    int white_won, black_won, level;
} score_streaks;

static pgn_result adjudicate(score_streaks *streaks, int white_cp, int ply) {
    streaks->white_won = white_cp >= WON_CP ? streaks->white_won + 1 : 0;
    streaks->black_won = white_cp <= -WON_CP ? streaks->black_won + 1 : 0;
    streaks->level = abs(white_cp) <= LEVEL_CP && ply >= LEVEL_FROM_PLY ? streaks->level + 1 : 0;
    if (streaks->white_won >= WON_PLIES || streaks->black_won >= WON_PLIES) {
        return white_cp > 0 ? PGN_WHITE_WINS : PGN_BLACK_WINS;
    }
    return streaks->level >= LEVEL_PLIES || ply + 1 == GAME_MAX_PLIES ? PGN_DRAW : PGN_UNFINISHED;
}

static status play_out(selfplay_player *player, game_state *game, pgn_game *record,
                       error_message *error) {
    score_streaks streaks = {0};
    while (record->result == PGN_UNFINISHED) {
        status result =
            engine_search(player->engine, game, &player->limits, NULL, &player->found, error);
        if (result != STATUS_OK) {
            return result;
        }
        int ply = record->ply_count++;
        bool white_moves = game->pos.side == WHITE;
        int white_cp = white_moves ? player->found.best.score : -player->found.best.score;
        snprintf(player->score_texts[ply], NUMBER_BYTES, "%d", white_cp);
        player->plies[ply] = (pgn_ply){.move = search_best_move(&player->found),
                                       .comment = player->score_texts[ply]};
        game_play(game, player->plies[ply].move);
        game_ending ending = game_check_ending(game);
        if (ending == GAME_CHECKMATE) {
            record->result = white_moves ? PGN_WHITE_WINS : PGN_BLACK_WINS;
        } else {
            record->result =
                ending == GAME_ONGOING ? adjudicate(&streaks, white_cp, ply) : PGN_DRAW;
        }
    }
    return STATUS_OK;
}

status selfplay_player_play(selfplay_player *player, int64_t seed, int64_t number, pgn_game *record,
                            error_message *error) {
    rng random = {rng_next(&(rng){(uint64_t)seed}) + (uint64_t)number};
    game_state game;
    *record = (pgn_game){.start = fen_start_position(),
                         .result = PGN_UNFINISHED,
                         .tag_count = COUNT_OF(player->tags),
                         .tags = player->tags,
                         .ply_count = play_opening(player, &random, &game),
                         .plies = player->plies};
    status result = engine_new_game(player->engine, error);
    if (result == STATUS_OK) {
        result = play_out(player, &game, record, error);
    }
    snprintf(player->version_text, NUMBER_BYTES, "%d", SELFPLAY_VERSION);
    snprintf(player->round_text, NUMBER_BYTES, "%" PRId64, number + 1);
    snprintf(player->ply_count_text, NUMBER_BYTES, "%d", record->ply_count);
    player->tags[0] = (pgn_tag){"Event", "Self-play"};
    player->tags[1] = (pgn_tag){"Round", player->round_text};
    player->tags[2] = (pgn_tag){SELFPLAY_TAG, player->version_text};
    player->tags[3] = (pgn_tag){"PlyCount", player->ply_count_text};
    return result;
}
