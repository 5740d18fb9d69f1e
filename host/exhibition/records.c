#include "exhibition/records.h"

#include <stdlib.h>
#include <string.h>

#include "base/clock.h"
#include "base/util.h"
#include "chess/fen.h"
#include "engine/level.h"
#include "exhibition/fields.h"
#include "exhibition/thought.h"

/* A record's fields, once they have been checked. */
typedef struct {
    const json_t *record;
    chessboard *board;
    ledger_game *game; /* that it is about */
    int64_t number, clocks_ms[COLORS];
    int color, how, rating;
    pgn_result result;
    chess_move move;
    position start;
    match_settings settings;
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

static void start_clocks(const match_settings *settings, chessboard *board, int player_color) {
    board->clocks[player_color] = game_clock_start(&settings->control);
    board->clocks[!player_color] = game_clock_start(&settings->engine_control);
}

static status check_match(ledger *match, reading *read, error_message *error) {
    if (match->head.records > 0 || !field_is(read->record, "format", LOG_FORMAT))
        return refuse(error, "this is not the start of an exhibition's log");
    if (settings_read(read->record, &read->settings, error) != STATUS_OK)
        return STATUS_BAD_INPUT;
    return make_room((void **)&match->boards, sizeof(chessboard) * (size_t)read->settings.boards,
                     error);
}

static void apply_match(ledger *match, const reading *read) {
    const match_settings *settings = &read->settings;
    match->settings = *settings;
    position start = settings->start;
    settings_give_odds(settings, !settings->first_color, &start, NULL);
    for (int i = 0; i < settings->boards; i++) {
        match->boards[i] = (chessboard){.index = i};
        game_start(&match->boards[i].state, &start);
        start_clocks(settings, &match->boards[i], settings->first_color);
    }
}

static status check_game(ledger *match, reading *read, error_message *error) {
    const json_t *record = read->record;
    if (!ledger_is_game_due(match, read->board))
        return refuse(error, "no game is due");
    read->number = field_number(record, "elo");
    read->start = match->settings.start;
    if (field_name(record, "player", NAME_BYTES, error) ||
        field_choice(record, "color", color_names, COLORS, &read->color, error) ||
        field_in_range(record, "elo", read->number ? LEVEL_ELO_MIN : 0, LEVEL_ELO_MAX,
                       &read->number, error) ||
        field_optional(record, "rating", 0, RATING_MAX, &read->rating, error) ||
        (json_object_get(record, "fen") &&
         settings_read_start(field_text(record, "fen"), false, &read->start, error)))
        return STATUS_BAD_INPUT;
    return make_room((void **)&match->games, sizeof *match->games * (match->game_count + 1U),
                     error);
}

/* From the first `plies` of the game, with no time spent. */
static void replay(const ledger *match, chessboard *board, int plies) {
    ledger_game *game = ledger_game_at(match, board);
    game->ply_count = plies;
    game_start(&board->state, &game->start);
    start_clocks(&match->settings, board, game->player_color);
    for (int color = WHITE; color < COLORS; color++) {
        board->has_offered[color] = false;
        board->offer_ply[color] = 0;
    }
    for (int ply = 0; ply < plies; ply++) {
        game_clock_press(&board->clocks[board->state.pos.side], 0);
        game_play(&board->state, game->plies[ply].move);
    }
    board->spent_ms = 0;
    board->set_ply = min_int(board->set_ply, plies);
    board->fresh_lines++;
}

static void apply_game(ledger *match, const reading *read) {
    chessboard *board = read->board;
    ledger_game *game = &match->games[match->game_count++];
    const char *time = field_text(read->record, "time");
    *game = (ledger_game){.number = match->game_count,
                          .board = board->index,
                          .round = ledger_next_round(match, board),
                          .player_color = read->color,
                          .rating = read->rating,
                          .elo = (int)read->number,
                          .date = "????.??.??",
                          .start = read->start};
    snprintf(game->player, sizeof game->player, "%s", field_text(read->record, "player"));
    for (int i = 0; game->date[i] && time[i]; i++)
        if (game->date[i] == '?' && time[i] >= '0' && time[i] <= '9')
            game->date[i] = time[i];
    board->game_number = game->number;
    board->is_paused = false;
    replay(match, board, 0);
}

static status check_move(ledger *match, reading *read, error_message *error) {
    (void)match;
    const game_state *state = &read->board->state;
    ledger_game *game = read->game;
    char fen[FEN_MAX_BYTES];
    fen_format(&state->pos, fen);
    read->move = notation_parse_uci(&state->pos, field_text(read->record, "move"));
    if (!read->move || !field_is(read->record, "fen", fen) || laws_automatic_finish(state) ||
        game->ply_count == PGN_MAX_PLIES - 1)
        return refuse(error, "the move does not follow from those before it");
    if (game->ply_count < game->ply_room)
        return STATUS_OK;
    int room = 2 * game->ply_room + 16;
    status result = make_room((void **)&game->plies, sizeof *game->plies * (size_t)room, error);
    game->ply_room = result == STATUS_OK ? room : game->ply_room;
    return result;
}

static void apply_move(ledger *match, const reading *read) {
    (void)match;
    chessboard *board = read->board;
    const json_t *thought = json_object_get(read->record, "thought");
    int side = board->state.pos.side;
    ledger_ply *ply = &read->game->plies[read->game->ply_count++];
    *ply = (ledger_ply){.move = read->move,
                        .is_from_book = field_is(thought, "source", "book"),
                        .score = thought_score(thought),
                        .depth = (int)field_number(thought_last_iteration(thought), "depth"),
                        .spent_ms = board->spent_ms};
    notation_san(&board->state.pos, read->move, ply->san);
    for (int color = WHITE; color < COLORS; color++)
        ply->clocks_before_ms[color] = board->clocks[color].remaining_ns / NS_PER_MS;
    game_clock_press(&board->clocks[side], board->spent_ms * NS_PER_MS);
    ply->left_ms = board->clocks[side].remaining_ns / NS_PER_MS;
    game_play(&board->state, read->move);
    board->spent_ms = 0;
    board->has_offered[!side] = false;
}

static status read_result(reading *read, error_message *error) {
    return pgn_result_parse(field_text(read->record, "result"), &read->result) &&
                   (read->result == PGN_UNFINISHED) == (read->how == FINISH_ABANDONED)
               ? STATUS_OK
               : refuse(error, "'result' must be 1-0, 0-1 or 1/2-1/2");
}

static status check_result(ledger *match, reading *read, error_message *error) {
    (void)match;
    const game_state *state = &read->board->state;
    if (field_choice(read->record, "ending", finish_names, FINISHES, &read->how, error) ||
        read_result(read, error))
        return STATUS_BAD_INPUT;
    finish standing = laws_automatic_finish(state);
    if (!standing && read->how < FINISH_AGREEMENT)
        standing = laws_claimable_finish(state, MOVE_NONE);
    bool fits = standing ? read->how == (int)standing &&
                               read->result == laws_result(standing, &state->pos, state->pos.side)
                         : read->how >= FINISH_AGREEMENT;
    return fits ? STATUS_OK : refuse(error, "the result does not fit the position");
}

static void apply_result(ledger *match, const reading *read) {
    (void)match;
    chessboard *board = read->board;
    read->game->how = (finish)read->how;
    read->game->result = read->result;
    read->game->ended_ms = field_time_ms(read->record, "time");
    board->has_offered[WHITE] = board->has_offered[BLACK] = board->is_paused = false;
}

static status check_correction(ledger *match, reading *read, error_message *error) {
    if (field_in_range(read->record, "game", 1, match->game_count, &read->number, error))
        return STATUS_BAD_INPUT;
    read->game = &match->games[read->number - 1];
    return read->game->how && read->game->board == read->board->index
               ? read_result(read, error)
               : refuse(error, "that game has no result to correct");
}

static void apply_correction(ledger *match, const reading *read) {
    read->game->how = FINISH_ARBITER;
    read->game->result = read->result;
    match->corrections++;
}

static status check_side(ledger *match, reading *read, error_message *error) {
    (void)match;
    return field_choice(read->record, "color", color_names, COLORS, &read->color, error);
}

static void apply_offer(ledger *match, const reading *read) {
    (void)match;
    read->board->has_offered[read->color] = true;
    read->board->offer_ply[read->color] = read->game->ply_count + 1;
}

static void apply_decline(ledger *match, const reading *read) {
    (void)match;
    read->board->has_offered[!read->color] = false;
}

static status read_clocks(reading *read, int64_t least_ms, int64_t most_ms, error_message *error) {
    for (int color = WHITE; color < COLORS; color++)
        if (game_clock_is_used(&read->board->clocks[color]) &&
            field_in_range(read->record, color == WHITE ? "white_ms" : "black_ms", least_ms,
                           most_ms, &read->clocks_ms[color], error))
            return STATUS_BAD_INPUT;
    return STATUS_OK;
}

static status check_takeback(ledger *match, reading *read, error_message *error) {
    (void)match;
    const ledger_game *game = read->game;
    if (!game || (game->ply_count == 0 && !game->how))
        return refuse(error, "there is nothing to take back");
    if (json_object_get(read->record, "white_ms"))
        return read_clocks(read, 0, LEDGER_MS_MAX, error);
    /* Version 1 gave no clocks, and went back to those from before the move. */
    if (game->ply_count > 0)
        memcpy(read->clocks_ms, game->plies[game->ply_count - 1].clocks_before_ms,
               sizeof read->clocks_ms);
    return STATUS_OK;
}

static void put_clocks(const reading *read) {
    for (int color = WHITE; color < COLORS; color++)
        read->board->clocks[color].remaining_ns = read->clocks_ms[color] * NS_PER_MS;
    read->board->spent_ms = 0;
}

/* A result that no move brought about is taken back by itself. */
static void apply_takeback(ledger *match, const reading *read) {
    ledger_game *game = read->game;
    if (game->how < FINISH_THREEFOLD && game->ply_count > 0) {
        replay(match, read->board, game->ply_count - 1);
        put_clocks(read);
    }
    game->how = FINISH_NONE;
    game->result = PGN_UNFINISHED;
    read->board->is_paused = true;
}

static status check_clocks(ledger *match, reading *read, error_message *error) {
    enum { MOST_MS = 100 * 3600 * 1000 };
    return match->settings.control.period_count || match->settings.engine_control.period_count
               ? read_clocks(read, 1, MOST_MS, error)
               : refuse(error, "this match has no clocks");
}

static void apply_clocks(ledger *match, const reading *read) {
    (void)match;
    put_clocks(read);
    read->board->set_ply = read->game->ply_count;
    memcpy(read->board->set_ms, read->clocks_ms, sizeof read->clocks_ms);
}

static void apply_pause(ledger *match, const reading *read) {
    (void)match;
    read->board->is_paused = field_is(read->record, "type", "pause");
}

static status check_analysis(ledger *match, reading *read, error_message *error) {
    (void)match;
    return field_in_range(read->record, "delay_seconds", ANALYSIS_HIDDEN, DELAY_MAX_SECONDS,
                          &read->number, error);
}

static void apply_analysis(ledger *match, const reading *read) {
    match->analysis_delay_seconds = (int)read->number;
}

typedef struct {
    const char *type;
    status (*check)(ledger *match, reading *read, error_message *error);
    void (*apply)(ledger *match, const reading *read);
    enum { OF_ALL, OF_BOARD, OF_GAME_UNDER_WAY } scope;
    bool is_revision;
} record_kind;

static const record_kind kinds[] = {
    {"match", check_match, apply_match, OF_ALL, false},
    {"game", check_game, apply_game, OF_BOARD, true},
    {"move", check_move, apply_move, OF_GAME_UNDER_WAY, true},
    {"result", check_result, apply_result, OF_GAME_UNDER_WAY, true},
    {"correction", check_correction, apply_correction, OF_BOARD, false},
    {"offer", check_side, apply_offer, OF_GAME_UNDER_WAY, false},
    {"decline", check_side, apply_decline, OF_GAME_UNDER_WAY, false},
    {"takeback", check_takeback, apply_takeback, OF_BOARD, true},
    {"clocks", check_clocks, apply_clocks, OF_GAME_UNDER_WAY, true},
    {"pause", NULL, apply_pause, OF_GAME_UNDER_WAY, true},
    {"resume", NULL, apply_pause, OF_GAME_UNDER_WAY, true},
    {"analysis", check_analysis, apply_analysis, OF_ALL, false},
    {.type = "start"},
    {.type = "stop"},
    {.type = "copy"},
    {.type = "incident"},
};

static const record_kind *kind_of(const json_t *record) {
    for (int i = 0; i < COUNT_OF(kinds); i++)
        if (field_is(record, "type", kinds[i].type))
            return &kinds[i];
    return NULL;
}

bool records_is_of_one_board(const json_t *record) {
    const record_kind *kind = kind_of(record);
    return kind && kind->scope != OF_ALL;
}

int64_t records_spent_ms(const ledger *match, const json_t *record, const chessboard *board) {
    if (board == ledger_board_of(match, record))
        return field_number(record, "spent_ms");
    const json_t *spent =
        json_array_get(json_object_get(record, "boards_spent_ms"), (size_t)board->index);
    int64_t spent_ms = json_is_integer(spent) ? json_integer_value(spent) : -1;
    return spent_ms >= 0 && spent_ms <= LEDGER_MS_MAX ? spent_ms : -1;
}

static status read_record(ledger *match, const record_kind *kind, reading *read,
                          error_message *error) {
    int64_t spent_ms;
    if (!kind)
        return refuse(error, "its type is unknown");
    if (match->head.records == 0 && kind != kinds)
        return refuse(error, "this is not the start of an exhibition's log");
    if (kind->scope != OF_ALL) {
        if (!(read->board = ledger_board_of(match, read->record)))
            return refuse(error, "there is no such board");
        read->game = ledger_game_at(match, read->board);
        if (kind->scope == OF_GAME_UNDER_WAY && !ledger_is_playing(match, read->board))
            return refuse(error, "no game is under way");
    }
    status result = kind->check ? kind->check(match, read, error) : STATUS_OK;
    return result == STATUS_OK
               ? field_in_range(read->record, "spent_ms", 0, LEDGER_MS_MAX, &spent_ms, error)
               : result;
}

status records_check(ledger *match, const json_t *record, error_message *error) {
    return read_record(match, kind_of(record), &(reading){.record = record}, error);
}

/* A game's head is that of the last record that came while it was played, or that changed it. */
static void note_head(ledger *match, const record_kind *kind, const reading *read) {
    if (read->game && (kind->apply == apply_result || kind->apply == apply_correction))
        read->game->head = match->head;
    for (int i = 0; i < match->settings.boards; i++) {
        chessboard *board = &match->boards[i];
        if (read->board && read->board != board)
            continue;
        board->last_record = match->head.records;
        if (ledger_is_playing(match, board))
            ledger_game_at(match, board)->head = match->head;
    }
}

status records_apply(void *context, const json_t *record, const chain_head *head,
                     error_message *error) {
    ledger *match = context;
    reading read = {.record = record};
    const record_kind *kind = kind_of(record);
    status result = read_record(match, kind, &read, error);
    if (!kind || result != STATUS_OK)
        return result;
    for (int i = 0; i < match->settings.boards; i++) {
        int64_t spent_ms = records_spent_ms(match, record, &match->boards[i]);
        if (spent_ms >= 0)
            match->boards[i].spent_ms = spent_ms;
    }
    if (kind->apply)
        kind->apply(match, &read);
    if (read.board)
        read.board->revision += kind->is_revision;
    match->is_stopped = field_is(record, "type", "stop");
    match->is_sealed = match->is_stopped || field_is(record, "type", "copy");
    match->head = *head;
    note_head(match, kind, &read);
    return STATUS_OK;
}
