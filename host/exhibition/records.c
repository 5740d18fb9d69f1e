/* What each kind of record needs, and what it does to the ledger. */
#include <stdlib.h>
#include <string.h>

#include "base/clock.h"
#include "base/util.h"
#include "chess/fen.h"
#include "engine/level.h"
#include "exhibition/fields.h"
#include "exhibition/ledger.h"
#include "exhibition/thought.h"

/* A record's fields, once they have been checked. */
typedef struct {
    const json_t *record;
    int64_t number, clocks_ms[COLORS];
    int color, how;
    pgn_result result;
    chess_move move;
    time_control control;
    position start;
} reading;

static status refuse(error_message *error, const char *reason) {
    return error_set(error, STATUS_BAD_INPUT, "%s", reason);
}

/* Room is made while checking, so that a record that has been written cannot fail to apply. */
static status make_room(void **items, size_t bytes, error_message *error) {
    void *larger = realloc(*items, bytes);
    if (!larger)
        return error_set(error, STATUS_FAILED, "out of memory");
    *items = larger;
    return STATUS_OK;
}

static status check_match(ledger *match, reading *read, error_message *error) {
    const json_t *record = read->record;
    const char *control = field_text(record, "time_control");
    if (match->head.records > 0 || !field_is(record, "format", LEDGER_FORMAT))
        return refuse(error, "this is not the start of an exhibition's log");
    if (field_number(record, "version") != LEDGER_VERSION)
        return refuse(error,
                      "the log has another version than this program reads; use a newer one");
    if (field_name(record, "event", LEDGER_NAME_BYTES, error) ||
        field_name(record, "player", LEDGER_NAME_BYTES, error) ||
        field_in_range(record, "games", 1, LEDGER_GAMES_MAX, &read->number, error) ||
        field_choice(record, "color", color_names, COLORS, &read->color, error) ||
        (strcmp(control, "-") != 0 && time_control_parse(control, &read->control, error)) ||
        fen_parse(field_text(record, "fen"), &read->start, error))
        return STATUS_BAD_INPUT;
    game_state game;
    game_start(&game, &read->start);
    return laws_automatic_finish(&game) ? refuse(error, "the game is over in the starting position")
                                        : STATUS_OK;
}

static void apply_match(ledger *match, const reading *read) {
    snprintf(match->event, sizeof match->event, "%s", field_text(read->record, "event"));
    snprintf(match->player, sizeof match->player, "%s", field_text(read->record, "player"));
    match->is_fair = json_is_true(json_object_get(read->record, "fair"));
    match->planned_games = (int)read->number;
    match->first_color = read->color;
    match->control = read->control;
    match->start = read->start;
    game_start(&match->state, &match->start);
    match->clocks[WHITE] = match->clocks[BLACK] = game_clock_start(&match->control);
}

static status check_game(ledger *match, reading *read, error_message *error) {
    if (ledger_is_playing(match) || match->game_count == match->planned_games)
        return refuse(error, "no game is due");
    read->number = field_number(read->record, "elo");
    if (field_name(read->record, "player", LEDGER_NAME_BYTES, error) ||
        field_choice(read->record, "color", color_names, COLORS, &read->color, error) ||
        field_in_range(read->record, "elo", read->number ? LEVEL_ELO_MIN : 0, LEVEL_ELO_MAX,
                       &read->number, error))
        return STATUS_BAD_INPUT;
    return make_room((void **)&match->games, sizeof *match->games * (match->game_count + 1U),
                     error);
}

/* From the first `plies` of the game, with no time spent. */
static void replay(ledger *match, int plies) {
    ledger_game *game = ledger_last_game(match);
    game->ply_count = plies;
    game_start(&match->state, &match->start);
    for (int color = WHITE; color < COLORS; color++) {
        match->clocks[color] = game_clock_start(&match->control);
        match->has_offered[color] = false;
        match->offer_ply[color] = 0;
    }
    for (int ply = 0; ply < plies; ply++) {
        game_clock_press(&match->clocks[match->state.pos.side], 0);
        game_play(&match->state, game->plies[ply].move);
    }
    match->spent_ms = 0;
}

static void apply_game(ledger *match, const reading *read) {
    ledger_game *game = &match->games[match->game_count++];
    const char *time = field_text(read->record, "time");
    *game =
        (ledger_game){.player_color = read->color, .elo = (int)read->number, .date = "????.??.??"};
    snprintf(game->player, sizeof game->player, "%s", field_text(read->record, "player"));
    for (int i = 0; game->date[i] && time[i]; i++)
        if (game->date[i] == '?' && time[i] >= '0' && time[i] <= '9')
            game->date[i] = time[i];
    replay(match, 0);
    match->is_paused = false;
}

static status check_move(ledger *match, reading *read, error_message *error) {
    ledger_game *game = ledger_last_game(match);
    char fen[FEN_MAX_BYTES];
    fen_format(&match->state.pos, fen);
    read->move = notation_parse_uci(&match->state.pos, field_text(read->record, "move"));
    if (!read->move || !field_is(read->record, "fen", fen) ||
        laws_automatic_finish(&match->state) || game->ply_count == PGN_MAX_PLIES - 1)
        return refuse(error, "the move does not follow from those before it");
    if (game->ply_count < game->ply_room)
        return STATUS_OK;
    int room = 2 * game->ply_room + 16;
    status result = make_room((void **)&game->plies, sizeof *game->plies * (size_t)room, error);
    game->ply_room = result == STATUS_OK ? room : game->ply_room;
    return result;
}

static void apply_move(ledger *match, const reading *read) {
    ledger_game *game = ledger_last_game(match);
    const json_t *thought = json_object_get(read->record, "thought");
    int side = match->state.pos.side;
    ledger_ply *ply = &game->plies[game->ply_count++];
    *ply = (ledger_ply){.move = read->move,
                        .is_from_book = field_is(thought, "source", "book"),
                        .score = thought_score(thought),
                        .depth = (int)field_number(thought_last_iteration(thought), "depth"),
                        .spent_ms = match->spent_ms};
    notation_san(&match->state.pos, read->move, ply->san);
    for (int color = WHITE; color < COLORS; color++)
        ply->clocks_before_ms[color] = match->clocks[color].remaining_ns / NS_PER_MS;
    game_clock_press(&match->clocks[side], match->spent_ms * NS_PER_MS);
    ply->left_ms = match->clocks[side].remaining_ns / NS_PER_MS;
    game_play(&match->state, read->move);
    match->spent_ms = 0;
    match->has_offered[!side] = false;
}

static status check_result(ledger *match, reading *read, error_message *error) {
    if (field_choice(read->record, "ending", finish_names, FINISHES, &read->how, error))
        return STATUS_BAD_INPUT;
    if (!pgn_result_parse(field_text(read->record, "result"), &read->result) || !read->result)
        return refuse(error, "'result' must be 1-0, 0-1 or 1/2-1/2");
    finish standing = laws_automatic_finish(&match->state);
    if (!standing && read->how < FINISH_AGREEMENT)
        standing = laws_claimable_finish(&match->state, MOVE_NONE);
    bool fits = standing ? read->how == (int)standing &&
                               read->result ==
                                   laws_result(standing, &match->state.pos, match->state.pos.side)
                         : read->how >= FINISH_AGREEMENT;
    return fits ? STATUS_OK : refuse(error, "the result does not fit the position");
}

static void apply_result(ledger *match, const reading *read) {
    ledger_last_game(match)->how = (finish)read->how;
    ledger_last_game(match)->result = read->result;
    match->has_offered[WHITE] = match->has_offered[BLACK] = match->is_paused = false;
}

static status check_side(ledger *match, reading *read, error_message *error) {
    (void)match;
    return field_choice(read->record, "color", color_names, COLORS, &read->color, error);
}

static void apply_offer(ledger *match, const reading *read) {
    match->has_offered[read->color] = true;
    match->offer_ply[read->color] = ledger_last_game(match)->ply_count + 1;
}

static void apply_decline(ledger *match, const reading *read) {
    match->has_offered[!read->color] = false;
}

static status check_takeback(ledger *match, reading *read, error_message *error) {
    (void)read;
    const ledger_game *game = ledger_last_game(match);
    return game && (game->ply_count > 0 || game->how)
               ? STATUS_OK
               : refuse(error, "there is nothing to take back");
}

/* A result that no move brought about is taken back by itself. */
static void apply_takeback(ledger *match, const reading *read) {
    (void)read;
    ledger_game *game = ledger_last_game(match);
    if (game->how < FINISH_THREEFOLD && game->ply_count > 0) {
        const ledger_ply *undone = &game->plies[game->ply_count - 1];
        replay(match, game->ply_count - 1);
        for (int color = WHITE; color < COLORS; color++)
            match->clocks[color].remaining_ns = undone->clocks_before_ms[color] * NS_PER_MS;
    }
    game->how = FINISH_NONE;
    game->result = PGN_UNFINISHED;
    match->is_paused = true;
}

static status check_clocks(ledger *match, reading *read, error_message *error) {
    enum { MOST_MS = 100 * 3600 * 1000 };
    if (!game_clock_is_used(&match->clocks[WHITE]))
        return refuse(error, "this match has no clocks");
    if (field_in_range(read->record, "white_ms", 1, MOST_MS, &read->clocks_ms[WHITE], error))
        return STATUS_BAD_INPUT;
    return field_in_range(read->record, "black_ms", 1, MOST_MS, &read->clocks_ms[BLACK], error);
}

static void apply_clocks(ledger *match, const reading *read) {
    for (int color = WHITE; color < COLORS; color++)
        match->clocks[color].remaining_ns = read->clocks_ms[color] * NS_PER_MS;
    match->spent_ms = 0;
}

static void apply_pause(ledger *match, const reading *read) {
    match->is_paused = field_is(read->record, "type", "pause");
}

static status check_analysis(ledger *match, reading *read, error_message *error) {
    (void)match;
    return field_in_range(read->record, "delay_seconds", ANALYSIS_HIDDEN,
                          ANALYSIS_DELAY_MAX_SECONDS, &read->number, error);
}

static void apply_analysis(ledger *match, const reading *read) {
    match->analysis_delay_seconds = (int)read->number;
}

typedef struct {
    const char *type;
    status (*check)(ledger *match, reading *read, error_message *error);
    void (*apply)(ledger *match, const reading *read);
    bool needs_game, is_revision;
} record_kind;

static const record_kind kinds[] = {
    {"match", check_match, apply_match, false, false},
    {"game", check_game, apply_game, false, true},
    {"move", check_move, apply_move, true, true},
    {"result", check_result, apply_result, true, true},
    {"offer", check_side, apply_offer, true, false},
    {"decline", check_side, apply_decline, true, false},
    {"takeback", check_takeback, apply_takeback, false, true},
    {"clocks", check_clocks, apply_clocks, true, true},
    {"pause", NULL, apply_pause, true, true},
    {"resume", NULL, apply_pause, true, true},
    {"analysis", check_analysis, apply_analysis, false, false},
    {.type = "start"},
    {.type = "stop"},
    {.type = "incident"},
};

static status read_record(ledger *match, reading *read, const record_kind **kind,
                          error_message *error) {
    int64_t spent_ms;
    for (*kind = kinds; !field_is(read->record, "type", (*kind)->type); ++*kind)
        if (*kind == &kinds[COUNT_OF(kinds) - 1])
            return refuse(error, "its type is unknown");
    if (match->head.records == 0 && *kind != kinds)
        return refuse(error, "this is not the start of an exhibition's log");
    if ((*kind)->needs_game && !ledger_is_playing(match))
        return refuse(error, "no game is under way");
    status result = (*kind)->check ? (*kind)->check(match, read, error) : STATUS_OK;
    return result == STATUS_OK
               ? field_in_range(read->record, "spent_ms", 0, LEDGER_MS_MAX, &spent_ms, error)
               : result;
}

status ledger_check(ledger *match, const json_t *record, error_message *error) {
    const record_kind *kind;
    return read_record(match, &(reading){.record = record}, &kind, error);
}

status ledger_apply(void *context, const json_t *record, const chain_head *head,
                    error_message *error) {
    ledger *match = context;
    reading read = {.record = record};
    const record_kind *kind;
    status result = read_record(match, &read, &kind, error);
    if (result != STATUS_OK)
        return result;
    bool was_playing = ledger_is_playing(match);
    match->spent_ms = field_number(record, "spent_ms");
    if (kind->apply)
        kind->apply(match, &read);
    match->revision += kind->is_revision;
    match->is_sealed = field_is(record, "type", "stop");
    match->head = *head;
    if (was_playing || ledger_is_playing(match))
        ledger_last_game(match)->head = *head;
    return STATUS_OK;
}
