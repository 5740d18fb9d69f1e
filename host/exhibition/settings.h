/* What is fixed when a match begins: the fields of its log's first record. */
#pragma once
#include <jansson.h>

#include "chess/position.h"
#include "match/game_clock.h"

#define LOG_FORMAT "zaffre-exhibition-log"

enum {
    /* Version 1 had one chessboard, and none of the settings that may be left out. */
    LOG_VERSION = 2,
    NAME_BYTES = 101,
    GAMES_MAX = 10000,
    CHESSBOARDS_MAX = 32,
    RATING_MAX = 4000,
};

typedef enum { ODDS_NONE, ODDS_PAWN, ODDS_KNIGHT, ODDS_ROOK, ODDS_QUEEN, ODDS_KINDS } odds_kind;

extern const char *const odds_names[ODDS_KINDS];
extern const char *const color_names[COLORS];

typedef struct {
    int version;
    char event[NAME_BYTES], site[NAME_BYTES], player[NAME_BYTES];
    int rating, engine_rating; /* or 0 */
    bool is_fair;
    int boards;
    int games; /* at each chessboard */
    int first_color;
    time_control control, engine_control;
    position start; /* before any odds */
    bool is_chess960;
    odds_kind odds;
} match_settings;

/* STATUS_BAD_INPUT names the field that is wrong. */
status settings_read(const json_t *record, match_settings *settings, error_message *error);

/* Every setting, as settings_read takes it. The caller owns the result. */
json_t *settings_describe(const match_settings *settings);

/* Whether each game draws its own Chess960 position. */
bool settings_draws_starts(const match_settings *settings);

/* Takes from the engine the man that it gives as odds. STATUS_BAD_INPUT if it has none, or no game
 * can be played without. */
status settings_give_odds(const match_settings *settings, int engine_color, position *start,
                          error_message *error);

/* Takes FEN. STATUS_BAD_INPUT also if the game is over there. */
status settings_read_start(const char *fen, bool is_chess960, position *start,
                           error_message *error);
