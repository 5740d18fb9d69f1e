/* What the player and the operator may do, and when. */
#include <string.h>

#include "base/util.h"
#include "exhibition/fields.h"
#include "exhibition/manners.h"
#include "exhibition/private.h"

typedef struct {
    exhibition *self;
    const ledger *match;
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
    return outcome_of(exhibition_record(asked->self, type, asked->by, fields, asked->reason));
}

static action_outcome finish_game(const request *asked, finish how) {
    return outcome_of(exhibition_record_finish(
        asked->self, asked->by, how, ledger_last_game(asked->match)->player_color, asked->reason));
}

static void copy_argument(const request *asked, const char *key, json_t *fields) {
    json_t *value = json_object_get(asked->arguments, key);
    if (value)
        json_object_set(fields, key, value);
}

static action_outcome start(const request *asked) {
    const ledger *match = asked->match;
    const exhibition_options *options = &asked->self->options;
    if (ledger_is_playing(match) || ledger_is_finished(match))
        return refuse(asked, ACTION_UNTIMELY,
                      ledger_is_playing(match) ? "a game is under way" : "the match is over");
    if (options->has_fixed_level && asked->by == ACTOR_PLAYER &&
        json_object_get(asked->arguments, "elo") &&
        field_number(asked->arguments, "elo") != options->elo)
        return refuse(asked, ACTION_FORBIDDEN, "the level is fixed in this match");
    int color = (match->first_color + (match->is_fair ? 0 : match->game_count)) % COLORS;
    json_t *fields = json_pack("{si ss ss si}", "game", match->game_count + 1, "player",
                               match->player, "color", color_names[color], "elo", options->elo);
    if (!options->has_fixed_level || asked->by == ACTOR_OPERATOR)
        copy_argument(asked, "elo", fields);
    if (match->is_fair) {
        copy_argument(asked, "player", fields);
        copy_argument(asked, "color", fields);
    }
    asked->self->unclocked_game = match->game_count + 1;
    return record(asked, "game", fields);
}

/* A move names the ply that it is for, so that one sent twice cannot be played twice. */
static action_outcome check_turn(const request *asked) {
    const ledger *match = asked->match;
    int64_t ply;
    if (field_in_range(asked->arguments, "ply", 0, PGN_MAX_PLIES, &ply, asked->reason))
        return ACTION_INVALID;
    if (json_object_get(asked->arguments, "game") &&
        field_number(asked->arguments, "game") != match->game_count)
        return refuse(asked, ACTION_UNTIMELY, "that is not the game under way");
    if (ply < ledger_last_game(match)->ply_count)
        return refuse(asked, ACTION_UNTIMELY, "that move has been played already");
    if (match->is_paused && asked->by != ACTOR_OPERATOR)
        return refuse(asked, ACTION_UNTIMELY, "the game is paused");
    if (ply > ledger_last_game(match)->ply_count ||
        (ledger_is_engines_turn(match) && !match->is_paused))
        return refuse(asked, ACTION_UNTIMELY, "it is not your turn");
    return ACTION_DONE;
}

static action_outcome read_move(const request *asked, chess_move *move) {
    const char *text = field_text(asked->arguments, "move");
    if (!*text)
        return refuse(asked, ACTION_INVALID, "'move' must be a move, such as e2e4 or Nf3");
    return outcome_of(notation_parse(&asked->match->state.pos, text, move, asked->reason));
}

static action_outcome move(const request *asked) {
    chess_move chosen = MOVE_NONE;
    action_outcome outcome = check_turn(asked);
    if (outcome == ACTION_DONE)
        outcome = read_move(asked, &chosen);
    if (outcome != ACTION_DONE)
        return outcome;
    return outcome_of(exhibition_record_move(asked->self, asked->by, chosen, NULL, asked->reason));
}

static action_outcome claim(const request *asked) {
    chess_move intended = MOVE_NONE;
    action_outcome outcome = check_turn(asked);
    if (outcome == ACTION_DONE && json_object_get(asked->arguments, "move"))
        outcome = read_move(asked, &intended);
    if (outcome != ACTION_DONE)
        return outcome;
    if (!laws_claimable_finish(&asked->match->state, intended))
        return refuse(asked, ACTION_UNTIMELY,
                      "a claim needs the same position three times, or fifty moves with no capture "
                      "or pawn move");
    return outcome_of(
        exhibition_record_claim(asked->self, asked->by, intended, NULL, asked->reason));
}

static json_t *color_field(int color) {
    return json_pack("{ss}", "color", color_names[color]);
}

/* Accepts the engine's offer, or makes one, which the engine answers at once. */
static action_outcome draw(const request *asked) {
    const ledger *match = asked->match;
    const ledger_game *game = ledger_last_game(match);
    int color = game->player_color;
    if (match->has_offered[!color])
        return finish_game(asked, FINISH_AGREEMENT);
    if (match->offer_ply[color] == game->ply_count + 1)
        return refuse(asked, ACTION_UNTIMELY, "a draw has been offered on this move already");
    action_outcome outcome = record(asked, "offer", color_field(color));
    if (outcome != ACTION_DONE)
        return outcome;
    request answer = *asked;
    answer.by = ACTOR_ENGINE;
    return manners_accepts_draw(match) ? finish_game(&answer, FINISH_AGREEMENT)
                                       : record(&answer, "decline", color_field(!color));
}

static action_outcome decline(const request *asked) {
    int color = ledger_last_game(asked->match)->player_color;
    return asked->match->has_offered[!color]
               ? record(asked, "decline", color_field(color))
               : refuse(asked, ACTION_UNTIMELY, "no draw is on offer");
}

static action_outcome resign(const request *asked) {
    return finish_game(asked, FINISH_RESIGNATION);
}

static action_outcome take_back(const request *asked) {
    return record(asked, "takeback", json_object());
}

/* A clock that is not named keeps its time. */
static action_outcome set_clocks(const request *asked) {
    if (!json_object_get(asked->arguments, "white_ms") &&
        !json_object_get(asked->arguments, "black_ms"))
        return refuse(asked, ACTION_INVALID, "give 'white_ms', 'black_ms' or both");
    json_t *fields =
        json_pack("{sI sI}", "white_ms", (json_int_t)exhibition_clock_ms(asked->self, WHITE),
                  "black_ms", (json_int_t)exhibition_clock_ms(asked->self, BLACK));
    copy_argument(asked, "white_ms", fields);
    copy_argument(asked, "black_ms", fields);
    return record(asked, "clocks", fields);
}

static action_outcome pause_game(const request *asked) {
    return asked->match->is_paused ? refuse(asked, ACTION_UNTIMELY, "the game is paused already")
                                   : record(asked, "pause", json_object());
}

static action_outcome resume(const request *asked) {
    return asked->match->is_paused ? record(asked, "resume", json_object())
                                   : refuse(asked, ACTION_UNTIMELY, "the game is not paused");
}

static action_outcome rule(const request *asked) {
    json_t *fields = json_pack("{ss}", "ending", finish_names[FINISH_ARBITER]);
    copy_argument(asked, "result", fields);
    return record(asked, "result", fields);
}

static action_outcome set_analysis(const request *asked) {
    json_t *fields = json_object();
    copy_argument(asked, "delay_seconds", fields);
    return record(asked, "analysis", fields);
}

static const struct {
    const char *name;
    action_outcome (*run)(const request *asked);
    bool needs_operator, needs_game;
} actions[] = {
    {"start", start, false, false},       {"move", move, false, true},
    {"claim", claim, false, true},        {"draw", draw, false, true},
    {"decline", decline, false, true},    {"resign", resign, false, true},
    {"takeback", take_back, true, false}, {"clocks", set_clocks, true, true},
    {"pause", pause_game, true, true},    {"resume", resume, true, true},
    {"result", rule, true, true},         {"analysis", set_analysis, true, false},
};

action_outcome exhibition_act(exhibition *self, actor by, const char *action,
                              const json_t *arguments, error_message *reason) {
    request asked = {self, &self->match, by, arguments, reason};
    exhibition_settle(self); /* a flag may have fallen first */
    for (int i = 0; i < COUNT_OF(actions); i++) {
        if (strcmp(action, actions[i].name) != 0)
            continue;
        if (actions[i].needs_operator && by != ACTOR_OPERATOR)
            return refuse(&asked, ACTION_FORBIDDEN, "only the operator may do that");
        if (*self->disk_trouble.text)
            return refuse(&asked, ACTION_NOT_SAVED, self->disk_trouble.text);
        if (actions[i].needs_game && !ledger_is_playing(&self->match))
            return refuse(&asked, ACTION_UNTIMELY, "no game is under way");
        return actions[i].run(&asked);
    }
    return refuse(&asked, ACTION_UNKNOWN, "there is no such action");
}
