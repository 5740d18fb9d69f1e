/* The state that the PGN reader's files share. pgn_read.c finds games and reads their tags, and
 * pgn_moves.c reads their moves, comments and variations. */
#pragma once
#include "chess/pgn.h"
#include "chess/pgn_lexer.h"

typedef enum { BETWEEN_GAMES, IN_TAGS, IN_MOVES, GAME_COMPLETE } game_phase;

/* What an open variation takes the place of. */
typedef struct {
    int ply_count;
    pgn_ply last_ply;
    const char *comment; /* before the variation's first move */
} fork_point;

struct pgn_reader {
    void (*visit_variation)(void *context, const pgn_game *line); /* or NULL */
    void *visit_context;
    bool keeps_all;
    fork_point forks[PGN_MAX_NESTING];
    pgn_lexer lexer;
    pgn_token token;
    bool token_is_held; /* it ended the last game, and starts the next */
    position standard_start;

    pgn_game game;
    game_phase phase;
    position pos;
    int nesting;
    long variation_line; /* where the outermost open variation began */
    bool is_bad;
    error_message fault;

    size_t text_used;
    int side_plies_used, variations_used;
    pgn_tag tags[PGN_MAX_TAGS];
    pgn_ply plies[PGN_MAX_PLIES];      /* from the start to where the reader is */
    pgn_ply side_plies[PGN_MAX_PLIES]; /* of the variations that are closed */
    pgn_variation variations[PGN_MAX_PLIES];
    char text[PGN_MAX_TEXT_BYTES];
};

/* Makes the game a bad one. Only its first fault is kept. */
void pgn_reject(pgn_reader *reader, long line, const char *format, ...)
    __attribute__((format(printf, 3, 4)));

/* Copies text to where it lasts as long as the game. NULL, and the game is bad, if it is full. */
char *pgn_keep_text(pgn_reader *reader, const char *text, size_t length);

/* Each takes the present token. */
void pgn_take_comment(pgn_reader *reader);
void pgn_take_word(pgn_reader *reader);
void pgn_take_bracket(pgn_reader *reader);
