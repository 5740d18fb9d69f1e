#include "exhibition/settings.h"

#include <stdlib.h>
#include <string.h>

#include "chess/chess960.h"
#include "chess/fen.h"
#include "exhibition/fields.h"
#include "exhibition/laws.h"

const char *const odds_names[ODDS_KINDS] = {"none", "pawn", "knight", "rook", "queen"};
const char *const color_names[COLORS] = {"white", "black"};

status settings_read_start(const char *fen, bool is_chess960, position *start,
                           error_message *error) {
    if (fen_parse_as(fen, is_chess960, start, error) != STATUS_OK)
        return STATUS_BAD_INPUT;
    game_state game;
    game_start(&game, start);
    return laws_automatic_finish(&game)
               ? error_set(error, STATUS_BAD_INPUT, "the game is over in the starting position")
               : STATUS_OK;
}

/* By custom the f-pawn goes, and the knight or rook of the queen's side. */
static int odds_square(const position *pos, int color, odds_kind odds) {
    static const int types[ODDS_KINDS] = {NO_TYPE, PAWN, KNIGHT, ROOK, QUEEN};
    int usual_file = square_file(odds == ODDS_PAWN ? F1 : A1);
    bitboard men = position_pieces(pos, color, types[odds]);
    int chosen = NO_SQUARE;
    for (int square = 0; square < SQUARES; square++)
        if (men >> square & 1 && (chosen == NO_SQUARE || abs(square_file(square) - usual_file) <
                                                             abs(square_file(chosen) - usual_file)))
            chosen = square;
    return chosen;
}

status settings_give_odds(const match_settings *settings, int engine_color, position *start,
                          error_message *error) {
    if (settings->odds == ODDS_NONE)
        return STATUS_OK;
    int square = odds_square(start, engine_color, settings->odds);
    if (square == NO_SQUARE)
        return error_set(error, STATUS_BAD_INPUT, "with %s, the engine has no %s to give as odds",
                         color_names[engine_color], odds_names[settings->odds]);
    /* Reading it anew drops a castling right that went with the rook. */
    char fen[FEN_MAX_BYTES];
    position without = *start;
    without.board[square] = NO_PIECE;
    fen_format(&without, fen);
    return settings_read_start(fen, start->chess960, start, error) == STATUS_OK
               ? STATUS_OK
               : error_prefix(error, STATUS_BAD_INPUT, "with the odds given, ");
}

bool settings_draws_starts(const match_settings *settings) {
    return settings->is_chess960 && chess960_number(&settings->start) == CHESS960_ORDINARY_START;
}

static status read_name(const json_t *record, const char *key, char name[NAME_BYTES],
                        error_message *error) {
    snprintf(name, NAME_BYTES, "%s", field_text(record, key));
    return field_name(record, key, NAME_BYTES, error);
}

static status read_control(const char *text, time_control *control, error_message *error) {
    return strcmp(text, "-") == 0 ? STATUS_OK : time_control_parse(text, control, error);
}

static status read_names(const json_t *record, match_settings *settings, error_message *error) {
    return read_name(record, "event", settings->event, error) ||
                   read_name(record, "player", settings->player, error) ||
                   (json_object_get(record, "site") &&
                    read_name(record, "site", settings->site, error)) ||
                   field_optional(record, "rating", 0, RATING_MAX, &settings->rating, error) ||
                   field_optional(record, "engine_rating", 0, RATING_MAX, &settings->engine_rating,
                                  error)
               ? STATUS_BAD_INPUT
               : STATUS_OK;
}

static status read_start(const json_t *record, match_settings *settings, error_message *error) {
    int odds = ODDS_NONE;
    if ((json_object_get(record, "odds") &&
         field_choice(record, "odds", odds_names, ODDS_KINDS, &odds, error)) ||
        settings_read_start(field_text(record, "fen"), settings->is_chess960, &settings->start,
                            error))
        return STATUS_BAD_INPUT;
    settings->odds = (odds_kind)odds;
    settings->is_chess960 = settings->start.chess960;
    for (int color = WHITE; color < COLORS; color++) {
        position start = settings->start;
        bool is_possible = color != settings->first_color || settings->games > 1;
        if (is_possible && settings_give_odds(settings, color, &start, error))
            return STATUS_BAD_INPUT;
    }
    return STATUS_OK;
}

status settings_read(const json_t *record, match_settings *settings, error_message *error) {
    int64_t version = field_number(record, "version");
    int64_t games;
    if (version < 1 || version > LOG_VERSION)
        return error_set(error, STATUS_BAD_INPUT,
                         "the log has another version than this program reads; use a newer one");
    *settings = (match_settings){.version = (int)version,
                                 .site = "?",
                                 .boards = 1,
                                 .is_fair = json_is_true(json_object_get(record, "fair")),
                                 .is_chess960 = json_is_true(json_object_get(record, "chess960"))};
    const char *engines =
        json_object_get(record, "engine_time_control") ? "engine_time_control" : "time_control";
    if (read_names(record, settings, error) ||
        field_in_range(record, "games", 1, GAMES_MAX, &games, error) ||
        field_optional(record, "boards", 1, CHESSBOARDS_MAX, &settings->boards, error) ||
        field_choice(record, "color", color_names, COLORS, &settings->first_color, error) ||
        read_control(field_text(record, "time_control"), &settings->control, error) ||
        read_control(field_text(record, engines), &settings->engine_control, error))
        return STATUS_BAD_INPUT;
    settings->games = (int)games;
    return read_start(record, settings, error);
}

json_t *settings_describe(const match_settings *settings) {
    char control[TIME_CONTROL_TEXT_BYTES];
    char engine_control[TIME_CONTROL_TEXT_BYTES];
    char fen[FEN_MAX_BYTES];
    time_control_format(&settings->control, control);
    time_control_format(&settings->engine_control, engine_control);
    fen_format(&settings->start, fen);
    return json_pack("{ss ss ss si si si si sb ss ss ss ss sb ss}", "event", settings->event,
                     "site", settings->site, "player", settings->player, "rating", settings->rating,
                     "engine_rating", settings->engine_rating, "boards", settings->boards, "games",
                     settings->games, "fair", settings->is_fair, "color",
                     color_names[settings->first_color], "time_control", control,
                     "engine_time_control", engine_control, "fen", fen, "chess960",
                     settings->is_chess960, "odds", odds_names[settings->odds]);
}
