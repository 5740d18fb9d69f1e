/* An exhibition as its log's records tell it. Nothing changes but by a record, so the match that is
 * being played, one that is resumed and one that is audited are the same. It reads no clock. */
#pragma once
#include "chess/notation.h"
#include "exhibition/chain.h"
#include "exhibition/laws.h"
#include "exhibition/settings.h"

#define LEDGER_MS_MAX INT64_C(1000000000000)

enum {
    ANALYSIS_HIDDEN = -1,
    DELAY_MAX_SECONDS = 3600,
    PLACE_TEXT_BYTES = 112,
};

typedef enum { ACTOR_ENGINE, ACTOR_PLAYER, ACTOR_OPERATOR, ACTOR_SERVER, ACTORS } actor;

extern const char *const actor_names[ACTORS];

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
    int number; /* from 1, in the order that games began */
    int board;  /* its chessboard's index */
    int round;  /* from 1, at that chessboard */
    char date[sizeof "1997.05.11"];
    char player[NAME_BYTES];
    int player_color;
    int rating; /* the player's, or 0 */
    int elo;    /* the engine's level, or 0 for full strength */
    position start;
    finish how; /* FINISH_NONE while it is played */
    pgn_result result;
    int64_t ended_ms; /* since 1970 */
    chain_head head;  /* at the game's last record */
    int ply_count, ply_room;
    ledger_ply *plies;
} ledger_game;

/* Where one person sits, and the latest game there. A simultaneous display has several. */
typedef struct {
    int index;
    int game_number;      /* 0 before the first */
    int64_t last_record;  /* the count of records at the last that concerned it */
    unsigned revision;    /* counts the records after which a search must start again */
    unsigned fresh_lines; /* counts new games and take-backs, which void earlier analysis */
    game_state state;
    game_clock clocks[COLORS]; /* as the move under way began */
    int64_t spent_ms;          /* on that move, by the last record */
    bool is_paused;
    bool has_offered[COLORS]; /* a draw, and the offer stands */
    int offer_ply[COLORS];    /* one more than the ply count at each side's last offer */
    int set_ply;              /* the ply count when the operator last set the clocks */
    int64_t set_ms[COLORS];
} chessboard;

/* Zeroed, it is ready for the first record. */
typedef struct {
    chain_head head;
    match_settings settings;
    int analysis_delay_seconds; /* or ANALYSIS_HIDDEN */
    bool is_stopped;            /* the last record is that of a clean stop */
    bool is_sealed;             /* it is that, or says that a copy was given out */
    int corrections;
    int game_count;
    ledger_game *games;
    chessboard *boards; /* settings.boards of them */
} ledger;

void ledger_free(ledger *match);

/* The latest game there, or NULL before the first. */
static inline ledger_game *ledger_game_at(const ledger *match, const chessboard *board) {
    return board->game_number ? &match->games[board->game_number - 1] : NULL;
}

static inline bool ledger_is_playing(const ledger *match, const chessboard *board) {
    return board->game_number && !ledger_game_at(match, board)->how;
}

static inline bool ledger_is_engines_turn(const ledger *match, const chessboard *board) {
    return ledger_is_playing(match, board) &&
           board->state.pos.side != ledger_game_at(match, board)->player_color;
}

/* Whether a clock there should be running. */
static inline bool ledger_is_live(const ledger *match, const chessboard *board) {
    return ledger_is_playing(match, board) && !board->is_paused;
}

static inline int ledger_mover(const ledger_game *game, int ply) {
    return (game->start.side + ply) % COLORS;
}

/* The chessboard that a record is about. One that names none is about the first. NULL if there is
 * no such chessboard. */
chessboard *ledger_board_of(const ledger *match, const json_t *record);

int ledger_next_round(const ledger *match, const chessboard *board);
bool ledger_is_game_due(const ledger *match, const chessboard *board);
int ledger_games_under_way(const ledger *match);
bool ledger_is_finished(const ledger *match);

/* With `spent_ms` used on the move under way. */
int64_t ledger_clock_ms(const chessboard *board, int color, int64_t spent_ms);

/* Of the people and of the engine, at one chessboard or, with NULL, at all. A win is 1. */
void ledger_points(const ledger *match, const chessboard *board, double *player, double *engine);

/* What the clocks show after a take-back: those from before the move, unless the operator has set
 * them since. False if the take-back undoes only a result. */
bool ledger_clocks_after_takeback(const ledger *match, const chessboard *board,
                                  int64_t clocks_ms[COLORS]);

/* A ply's number, such as "12." or "12...". */
void ledger_move_number(const ledger_game *game, int ply, char text[16]);

/* Such as "game 2, Black's move 12, after 12.Nf3". With no `board`, it is the one last played at.
 */
void ledger_place(const ledger *match, const chessboard *board, char text[PLACE_TEXT_BYTES]);
