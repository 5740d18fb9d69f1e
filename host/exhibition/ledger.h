/* An exhibition as its log's records tell it. Nothing changes but by a record, so the match that is
 * being played, one that is resumed and one that is audited are the same. It reads no clock. */
#pragma once
#include "chess/notation.h"
#include "exhibition/chain.h"
#include "exhibition/laws.h"
#include "match/game_clock.h"

#define LEDGER_FORMAT "zaffre-exhibition-log"
#define LEDGER_MS_MAX INT64_C(1000000000000)

enum {
    LEDGER_VERSION = 1,
    LEDGER_NAME_BYTES = 101,
    LEDGER_GAMES_MAX = 10000,
    ANALYSIS_HIDDEN = -1,
    ANALYSIS_DELAY_MAX_SECONDS = 3600,
    PLACE_TEXT_BYTES = 96,
};

typedef enum { ACTOR_ENGINE, ACTOR_PLAYER, ACTOR_OPERATOR, ACTOR_SERVER, ACTORS } actor;

extern const char *const actor_names[ACTORS];
extern const char *const color_names[COLORS];

typedef struct {
    chess_move move;
    char san[MOVE_TEXT_BYTES];
    bool is_from_book;
    int score; /* the engine's, for itself, or SCORE_NONE */
    int depth;
    int64_t spent_ms, left_ms;
    int64_t clocks_before_ms[COLORS];
} ledger_ply;

typedef struct {
    char player[LEDGER_NAME_BYTES];
    int player_color;
    int elo; /* 0 for full strength */
    char date[sizeof "1997.05.11"];
    finish how;
    pgn_result result;
    chain_head head; /* at the game's last record */
    int ply_count, ply_room;
    ledger_ply *plies;
} ledger_game;

/* Zeroed, it is ready for the first record. */
typedef struct {
    chain_head head;
    char event[LEDGER_NAME_BYTES], player[LEDGER_NAME_BYTES];
    bool is_fair; /* then the games have no set number */
    int planned_games, first_color;
    time_control control;
    position start;

    int analysis_delay_seconds; /* or ANALYSIS_HIDDEN */
    bool is_sealed;             /* the last record is that of a clean stop */
    int game_count;
    ledger_game *games;

    /* The last game. */
    unsigned revision; /* counts the records after which a search must start again */
    game_state state;
    game_clock clocks[COLORS]; /* as the move under way began */
    int64_t spent_ms;          /* on that move, by the last record */
    bool is_paused;
    bool has_offered[COLORS]; /* a draw, and the offer stands */
    int offer_ply[COLORS];    /* one more than the ply count at each side's last offer */
} ledger;

void ledger_free(ledger *match);

/* Whether the record could come next. If not, STATUS_BAD_INPUT says why. */
status ledger_check(ledger *match, const json_t *record, error_message *error);

/* Checks it, and takes it in. This is a chain_visitor, whose context is the ledger. */
status ledger_apply(void *context, const json_t *record, const chain_head *head,
                    error_message *error);

/* NULL before the first. */
static inline ledger_game *ledger_last_game(const ledger *match) {
    return match->game_count ? &match->games[match->game_count - 1] : NULL;
}

static inline bool ledger_is_playing(const ledger *match) {
    return match->game_count && ledger_last_game(match)->result == PGN_UNFINISHED;
}

static inline bool ledger_is_finished(const ledger *match) {
    return match->game_count == match->planned_games && !ledger_is_playing(match);
}

static inline bool ledger_is_engines_turn(const ledger *match) {
    return ledger_is_playing(match) &&
           match->state.pos.side != ledger_last_game(match)->player_color;
}

static inline int ledger_mover(const ledger *match, int ply) {
    return (match->start.side + ply) % COLORS;
}

/* Of the player, and of the engine. A win is 1. */
void ledger_points(const ledger *match, double *player, double *engine);

/* A ply's number, such as "12." or "12...". */
void ledger_move_number(const ledger *match, int ply, char text[16]);

/* Where the match stands, such as "game 2, move 12... (after 12.Nf3)". */
void ledger_place(const ledger *match, char text[PLACE_TEXT_BYTES]);
