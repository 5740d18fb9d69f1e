/* Cuts a PGN file into tokens. It knows nothing of games or of legal moves. */
#pragma once
#include <stdbool.h>
#include <stddef.h>

#include "base/line_reader.h"

enum { PGN_WORD_BYTES = 48 };

typedef enum {
    TOKEN_TAG,
    TOKEN_WORD,        /* a move, a result, a sign or a NAG; cut short if very long */
    TOKEN_MOVE_NUMBER, /* with its dots */
    TOKEN_COMMENT,     /* one line of it */
    TOKEN_OPEN,
    TOKEN_CLOSE,
    TOKEN_BAD_TAG,
    TOKEN_UNCLOSED_COMMENT,
    TOKEN_UNREADABLE, /* the file is not text; see `failure` */
    TOKEN_END,
} pgn_token_kind;

/* Valid until the next token is read. */
typedef struct {
    pgn_token_kind kind;
    const char *text; /* a word, a comment or a tag's name; only a word ends with NUL */
    size_t length;
    const char *value; /* a tag's, with its escapes */
    size_t value_length;
    long line;
    bool starts_line;
    bool follows_blank_line;
    bool is_unquoted;       /* a tag's value */
    bool continues_comment; /* from the line before */
} pgn_token;

typedef struct {
    line_reader *lines;
    char *cursor;    /* NULL when the next line is due */
    char *converted; /* a line that was not UTF-8 */
    bool at_line_start;
    bool after_blank_line;
    long comment_line; /* where the comment that is open began, or 0 */
    char word[PGN_WORD_BYTES];
    error_message failure;
} pgn_lexer;

status pgn_lexer_open(pgn_lexer *lexer, const char *path, error_message *error);
void pgn_lexer_close(pgn_lexer *lexer);

void pgn_lexer_next(pgn_lexer *lexer, pgn_token *token);

/* Copies out the word that follows on this line, and does not move on. */
void pgn_lexer_peek_word(const pgn_lexer *lexer, char word[PGN_WORD_BYTES]);

/* Drops the rest of this line, up to any tag on it. */
void pgn_lexer_skip_prose(pgn_lexer *lexer);
