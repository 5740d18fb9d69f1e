/* What the player and the operator may do, and when. */
#include <sodium.h>
#include <string.h>

#include "base/util.h"
#include "chess/chess960.h"
#include "chess/fen.h"
#include "exhibition/fields.h"
#include "exhibition/manners.h"
#include "exhibition/private.h"

typedef struct {
    exhibition *self;
    const ledger *match;
    const chessboard *board;
    const ledger_game *game; /* the latest there, or NULL */
    actor by;
    const json_t *arguments;
    error_message *reason;
} request;

static action_outcome refuse(const request *asked, action_outcome outcome, const char *reason) {
    error_set(asked->reason, STATUS_BAD_INPUT, "%s", reason);
    return outcome;
}

static action_outcome outcome_of(status result) {
    return result == STATUS_OK          ? ACTION_DONE
           : result == STATUS_BAD_INPUT ? ACTION_INVALID
                                        : ACTION_NOT_SAVED;
}

static action_outcome record(const request *asked, const char *type, json_t *fields) {
    return outcome_of(
        exhibition_record(asked->self, asked->board, type, asked->by, fields, asked->reason));
}

static action_outcome finish_game(const request *asked, finish how) {
    return outcome_of(exhibition_record_finish(asked->self, asked->board, asked->by, how,
                                               asked->game->player_color, asked->reason));
}

static void copy_argument(const request *asked, const char *key, json_t *fields) {
    json_t *value = json_object_get(asked->arguments, key);
    if (value)
        json_object_set(fields, key, value);
}

/* In Chess960, a person who comes back with the other colour gets the same start. */
static status choose_start(const request *asked, int engine_color, json_t *fields) {
    const match_settings *settings = &asked->match->settings;
    const ledger_game *last = asked->game;
    position start = settings->start;
    if (settings_draws_starts(settings)) {
        int number =
            last && last->round % 2 && !settings->is_fair ? chess960_number(&last->start) : -1;
        start = chess960_start(number >= 0 ? number : (int)randombytes_uniform(CHESS960_STARTS));
    }
    if (settings_give_odds(settings, engine_color, &start, asked->reason) != STATUS_OK)
        return STATUS_BAD_INPUT;
    char fen[FEN_MAX_BYTES];
    fen_format(&start, fen);
    json_object_set_new(fields, "fen", json_string(fen));
    return STATUS_OK;
}

static json_t *describe_game(const request *asked) {
    const match_settings *settings = &asked->match->settings;
    const exhibition_options *options = &asked->self->options;
    const ledger_game *last = settings->is_fair ? NULL : asked->game;
    int color = (settings->first_color + (last ? last->round : 0)) % COLORS;
    json_t *fields = json_pack("{si ss si ss si}", "game", asked->match->game_count + 1, "player",
                               last ? last->player : settings->player, "rating",
                               last ? last->rating : settings->rating, "color", color_names[color],
                               "elo", options->elo);
    if (!options->has_fixed_level || asked->by == ACTOR_OPERATOR)
        copy_argument(asked, "elo", fields);
    if (settings->is_fair || settings->boards > 1) {
        copy_argument(asked, "player", fields);
        copy_argument(asked, "rating", fields);
    }
    if (settings->is_fair)
        copy_argument(asked, "color", fields);
    return fields;
}

static action_outcome start(const request *asked) {
    const exhibition_options *options = &asked->self->options;
    if (!ledger_is_game_due(asked->match, asked->board))
        return refuse(asked, ACTION_UNTIMELY,
                      ledger_is_playing(asked->match, asked->board) ? "a game is under way"
                                                                    : "the match is over");
    if (options->has_fixed_level && asked->by == ACTOR_PLAYER &&
        json_object_get(asked->arguments, "elo") &&
        field_number(asked->arguments, "elo") != options->elo)
        return refuse(asked, ACTION_FORBIDDEN, "the level is fixed in this match");
    json_t *fields = describe_game(asked);
    int color;
    if (field_choice(fields, "color", color_names, COLORS, &color, asked->reason) ||
        choose_start(asked, !color, fields)) {
        json_decref(fields);
        return ACTION_INVALID;
    }
    asked->self->plays[asked->board->index].awaits_engine = true;
    return record(asked, "game", fields);
}

/* A move names the ply that it is for, so that one sent twice cannot be played twice. */
static action_outcome check_turn(const request *asked) {
    const ledger *match = asked->match;
    int64_t ply;
    if (field_in_range(asked->arguments, "ply", 0, PGN_MAX_PLIES, &ply, asked->reason))
        return ACTION_INVALID;
    if (ply < asked->game->ply_count)
        return refuse(asked, ACTION_UNTIMELY, "that move has been played already");
    if (asked->board->is_paused && asked->by != ACTOR_OPERATOR)
        return refuse(asked, ACTION_UNTIMELY, "the game is paused");
    if (ply > asked->game->ply_count ||
        (ledger_is_engines_turn(match, asked->board) && !asked->board->is_paused))
        return refuse(asked, ACTION_UNTIMELY, "it is not your turn");
    return ACTION_DONE;
}

static action_outcome read_move(const request *asked, chess_move *move) {
    const char *text = field_text(asked->arguments, "move");
    if (!*text)
        return refuse(asked, ACTION_INVALID, "'move' must be a move, such as e2e4 or Nf3");
    return outcome_of(notation_parse(&asked->board->state.pos, text, move, asked->reason));
}

static action_outcome move(const request *asked) {
    chess_move chosen = MOVE_NONE;
    action_outcome outcome = check_turn(asked);
    if (outcome == ACTION_DONE)
        outcome = read_move(asked, &chosen);
    if (outcome != ACTION_DONE)
        return outcome;
    return outcome_of(
        exhibition_record_move(asked->self, asked->board, asked->by, chosen, NULL, asked->reason));
}

static action_outcome claim(const request *asked) {
    chess_move intended = MOVE_NONE;
    action_outcome outcome = check_turn(asked);
    if (outcome == ACTION_DONE && json_object_get(asked->arguments, "move"))
        outcome = read_move(asked, &intended);
    if (outcome != ACTION_DONE)
        return outcome;
    if (!laws_claimable_finish(&asked->board->state, intended))
        return refuse(asked, ACTION_UNTIMELY,
                      "a claim needs the same position three times, or fifty moves with no capture "
                      "or pawn move");
    return outcome_of(exhibition_record_claim(asked->self, asked->board, asked->by, intended, NULL,
                                              asked->reason));
}

static json_t *color_field(int color) {
    return json_pack("{ss}", "color", color_names[color]);
}

/* Accepts the engine's offer, or makes one, which the engine answers at once. */
static action_outcome draw(const request *asked) {
    const ledger *match = asked->match;
    const ledger_game *game = asked->game;
    int color = game->player_color;
    if (asked->board->has_offered[!color])
        return finish_game(asked, FINISH_AGREEMENT);
    if (asked->board->offer_ply[color] == game->ply_count + 1)
        return refuse(asked, ACTION_UNTIMELY, "a draw has been offered on this move already");
    action_outcome outcome = record(asked, "offer", color_field(color));
    if (outcome != ACTION_DONE)
        return outcome;
    request answer = *asked;
    answer.by = ACTOR_ENGINE;
    return manners_accepts_draw(match, asked->board)
               ? finish_game(&answer, FINISH_AGREEMENT)
               : record(&answer, "decline", color_field(!color));
}

static action_outcome decline(const request *asked) {
    int color = asked->game->player_color;
    return asked->board->has_offered[!color]
               ? record(asked, "decline", color_field(color))
               : refuse(asked, ACTION_UNTIMELY, "no draw is on offer");
}

static action_outcome resign(const request *asked) {
    return finish_game(asked, FINISH_RESIGNATION);
}

/* The next visitor need not wait for the last one's flag. */
static action_outcome abandon(const request *asked) {
    return asked->match->settings.is_fair || asked->by == ACTOR_OPERATOR
               ? finish_game(asked, FINISH_ABANDONED)
               : refuse(asked, ACTION_FORBIDDEN, "only at a fair may a player give the seat up");
}

static json_t *clock_fields(int64_t white_ms, int64_t black_ms) {
    return json_pack("{sI sI}", "white_ms", (json_int_t)white_ms, "black_ms", (json_int_t)black_ms);
}

static action_outcome take_back(const request *asked) {
    int64_t clocks_ms[COLORS];
    if (asked->game && json_object_get(asked->arguments, "ply") &&
        field_number(asked->arguments, "ply") != asked->game->ply_count)
        return refuse(asked, ACTION_UNTIMELY, "the game has changed since; look again");
    return record(asked, "takeback",
                  ledger_clocks_after_takeback(asked->match, asked->board, clocks_ms)
                      ? clock_fields(clocks_ms[WHITE], clocks_ms[BLACK])
                      : json_object());
}

/* A clock that is not named keeps its time. */
static action_outcome set_clocks(const request *asked) {
    if (!json_object_get(asked->arguments, "white_ms") &&
        !json_object_get(asked->arguments, "black_ms"))
        return refuse(asked, ACTION_INVALID, "give 'white_ms', 'black_ms' or both");
    json_t *fields = clock_fields(exhibition_clock_ms(asked->self, asked->board, WHITE),
                                  exhibition_clock_ms(asked->self, asked->board, BLACK));
    copy_argument(asked, "white_ms", fields);
    copy_argument(asked, "black_ms", fields);
    return record(asked, "clocks", fields);
}

static action_outcome pause_game(const request *asked) {
    return asked->board->is_paused ? refuse(asked, ACTION_UNTIMELY, "the game is paused already")
                                   : record(asked, "pause", json_object());
}

static action_outcome resume(const request *asked) {
    return asked->board->is_paused ? record(asked, "resume", json_object())
                                   : refuse(asked, ACTION_UNTIMELY, "the game is not paused");
}

/* Ends a game that is under way, or corrects one that is over and is named. */
static action_outcome rule(const request *asked) {
    request about = *asked;
    if (json_object_get(asked->arguments, "game")) {
        int64_t number;
        if (field_in_range(asked->arguments, "game", 1, GAMES_MAX, &number, asked->reason))
            return ACTION_INVALID;
        if (number > asked->match->game_count)
            return refuse(asked, ACTION_UNTIMELY, "there is no such game yet");
        about.game = &asked->match->games[number - 1];
        about.board = &asked->match->boards[about.game->board];
    } else if (!ledger_is_playing(asked->match, asked->board)) {
        return refuse(asked, ACTION_UNTIMELY, "no game is under way; name the 'game' to correct");
    }
    const ledger_game *game = about.game;
    if (game->how && field_is(asked->arguments, "result", pgn_result_text(game->result)))
        return refuse(asked, ACTION_UNTIMELY, "that is its result already");
    json_t *fields =
        game->how ? json_pack("{si ss}", "game", game->number, "was", pgn_result_text(game->result))
                  : json_pack("{ss}", "ending", finish_names[FINISH_ARBITER]);
    copy_argument(asked, "result", fields);
    return record(&about, game->how ? "correction" : "result", fields);
}

static action_outcome set_analysis(const request *asked) {
    request of_all = *asked;
    of_all.board = NULL;
    json_t *fields = json_object();
    copy_argument(asked, "delay_seconds", fields);
    return record(&of_all, "analysis", fields);
}

static const struct {
    const char *name;
    action_outcome (*run)(const request *asked);
    bool needs_operator;
    enum { ON_ANY, ON_LATEST_GAME, ON_GAME_UNDER_WAY } acts;
} actions[] = {
    {"start", start, false, ON_ANY},
    {"move", move, false, ON_GAME_UNDER_WAY},
    {"claim", claim, false, ON_GAME_UNDER_WAY},
    {"draw", draw, false, ON_GAME_UNDER_WAY},
    {"decline", decline, false, ON_GAME_UNDER_WAY},
    {"resign", resign, false, ON_GAME_UNDER_WAY},
    {"abandon", abandon, false, ON_GAME_UNDER_WAY},
    {"takeback", take_back, true, ON_LATEST_GAME},
    {"clocks", set_clocks, true, ON_GAME_UNDER_WAY},
    {"pause", pause_game, true, ON_GAME_UNDER_WAY},
    {"resume", resume, true, ON_GAME_UNDER_WAY},
    {"result", rule, true, ON_ANY},
    {"analysis", set_analysis, true, ON_ANY},
};

action_outcome exhibition_act(exhibition *self, actor by, int board, const char *action,
                              const json_t *arguments, error_message *reason) {
    exhibition_settle(self); /* a flag may have fallen first */
    const ledger *match = &self->match;
    const chessboard *at = &match->boards[board];
    request asked = {self, match, at, ledger_game_at(match, at), by, arguments, reason};
    for (int i = 0; i < COUNT_OF(actions); i++) {
        if (strcmp(action, actions[i].name) != 0)
            continue;
        if (actions[i].needs_operator && by != ACTOR_OPERATOR)
            return refuse(&asked, ACTION_FORBIDDEN, "only the operator may do that");
        if (*self->disk_trouble.text)
            return refuse(&asked, ACTION_NOT_SAVED, self->disk_trouble.text);
        if (actions[i].acts == ON_GAME_UNDER_WAY && !ledger_is_playing(match, at))
            return refuse(&asked, ACTION_UNTIMELY, "no game is under way");
        if (actions[i].acts != ON_ANY && json_object_get(arguments, "game") &&
            field_number(arguments, "game") != at->game_number)
            return refuse(&asked, ACTION_UNTIMELY, "that is not the game under way");
        return actions[i].run(&asked);
    }
    return refuse(&asked, ACTION_UNKNOWN, "there is no such action");
}
