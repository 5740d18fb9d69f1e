/* Games as Portable Game Notation: a streaming reader that takes files as people have them, and a
 * writer of the standard's export format. All text is UTF-8. */
#pragma once
#include <stdio.h>

#include "base/line_reader.h"
#include "chess/position.h"

/* For one game. The longest game that the rules allow has under 18,000 plies. */
enum {
    PGN_MAX_PLIES = 20000 / LIMIT_DIVISOR,
    PGN_MAX_TAGS = 256,
    PGN_MAX_TEXT_BYTES = 4 * LINE_MAX_BYTES, /* tags and kept comments together */
    PGN_MAX_NESTING = 1000,                  /* variations within variations */
    PGN_MAX_NAGS = 4,                        /* on one move; later ones are dropped */
};

/* In a whole game, this parts the comments that follow one move. */
#define PGN_COMMENT_BREAK "\x1E"

typedef enum { PGN_UNFINISHED, PGN_WHITE_WINS, PGN_BLACK_WINS, PGN_DRAW } pgn_result;

/* The Numeric Annotation Glyphs that are also written ! ? !! ?? !? and ?! */
enum { NAG_GOOD = 1, NAG_MISTAKE, NAG_BRILLIANT, NAG_BLUNDER, NAG_INTERESTING, NAG_DUBIOUS };

typedef struct {
    const char *name;
    const char *value; /* without quotes and escapes */
} pgn_tag;

typedef struct pgn_variation pgn_variation;

typedef struct {
    chess_move move;                 /* legal, or MOVE_NONE for a null move: see pgn_advance */
    uint8_t nags[PGN_MAX_NAGS];      /* unused ones are 0 */
    const char *comment;             /* all that follow the move, joined by spaces, or NULL */
    const pgn_variation *variations; /* played instead of this move, or NULL */
} pgn_ply;

struct pgn_variation {
    const char *comment; /* before its first move, or NULL */
    int ply_count;       /* at least 1 */
    const pgn_ply *plies;
    const pgn_variation *next; /* instead of the same move, or NULL */
};

/* Owns none of what it points to. */
typedef struct {
    position start;
    pgn_result result;
    int tag_count;
    const pgn_tag *tags;
    const char *comment; /* before the first move, or NULL */
    int ply_count;
    const pgn_ply *plies;
    long line;     /* where the game starts in its file */
    bool is_whole; /* read by pgn_reader_keep_all, so its comments keep their own form */
} pgn_game;

typedef struct pgn_reader pgn_reader;

/* `path` may be "-" for standard input. Fails with STATUS_BAD_INPUT if it cannot be read. */
status pgn_reader_open(const char *path, pgn_reader **reader, error_message *error);
void pgn_reader_close(pgn_reader *reader); /* takes NULL */

/* From now on each variation is read too, and given to `visit` as a game with its moves from the
 * start, as soon as it closes. An illegal move in one makes its game a bad one. */
void pgn_reader_follow_variations(pgn_reader *reader,
                                  void (*visit)(void *context, const pgn_game *line),
                                  void *context);

/* From now on a game keeps its variations, the breaks in and between its comments, and those
 * that follow its result. An illegal move in a variation makes its game a bad one. */
void pgn_reader_keep_all(pgn_reader *reader);

/* The next game, valid until the next call. STATUS_END after the last. STATUS_BAD_INPUT names the
 * file, line and cause of one bad game, and reading may go on with the game after it. */
status pgn_read(pgn_reader *reader, pgn_game *game, error_message *error);

typedef struct {
    void *context;
    status (*on_game)(void *context, const pgn_game *game, error_message *error);
    void (*on_bad_game)(void *context, const error_message *reason); /* may be NULL */
} pgn_visitor;

/* Visits every game of a file. Fails only if it cannot be read, or on_game does. */
status pgn_visit_file(const char *path, const pgn_visitor *visitor, error_message *error);

/* Writes the seven standard tags, with "?" for any missing, then the other tags and the moves.
 * Result, SetUp, FEN and Chess960's Variant come from `result` and `start`, whatever the tags say.
 * The caller checks the stream for errors. */
void pgn_write(FILE *stream, const pgn_game *game);

/* The value of the tag `name`, in either letter case, or NULL. */
const char *pgn_find_tag(const pgn_game *game, const char *name);

typedef enum { PGN_STANDARD, PGN_CHESS960, PGN_OTHER_VARIANT } pgn_variant;

/* What a Variant tag says, in any of its spellings. */
pgn_variant pgn_variant_named(const char *name);

/* Plays a ply of a game in place, a null move too. */
void pgn_advance(position *pos, chess_move move);

/* "1-0", "0-1", "1/2-1/2" or "*". */
const char *pgn_result_text(pgn_result result);

/* Takes those, and their usual misspellings such as "1/2" and "1:0". */
bool pgn_result_parse(const char *text, pgn_result *result);
