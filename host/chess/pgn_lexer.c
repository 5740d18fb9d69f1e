#include "chess/pgn_lexer.h"

#include <stdlib.h>
#include <string.h>
#include <strings.h>

#include "base/text.h"
#include "chess/pgn_text.h"

status pgn_lexer_open(pgn_lexer *lexer, const char *path, error_message *error) {
    *lexer = (pgn_lexer){.converted = malloc(3 * (size_t)LINE_MAX_BYTES + 1)};
    if (!lexer->converted)
        return error_set(error, STATUS_FAILED, "%s: out of memory", path);
    return line_reader_open(path, &lexer->lines, error);
}

void pgn_lexer_close(pgn_lexer *lexer) {
    line_reader_close(lexer->lines);
    free(lexer->converted);
}

static bool is_digit(char c) {
    return c >= '0' && c <= '9';
}

static bool is_name_character(char c) {
    return is_digit(c) || ((c | 32) >= 'a' && (c | 32) <= 'z') || c == '_' || c == '-';
}

static bool ends_word(unsigned char c) {
    static const bool delimiters[128] = {
        ['('] = true, [')'] = true, ['{'] = true, [';'] = true, ['['] = true, ['$'] = true,
    };
    return c <= ' ' || (c < 128 && delimiters[c]);
}

/* The length of the straight or curly quote at `text`, or 0. */
static size_t quote_length(const char *text) {
    const char *plain = text;
    size_t length = pgn_text_plain_form(text, &plain);
    if (*plain != '"')
        return 0;
    return length ? length : 1;
}

/* Reads the 2100] of [WhiteElo 2100], or a value in single quotes. */
static char *scan_unquoted_value(char *at, pgn_token *token) {
    size_t length = strcspn(at, "]\"");
    if (*token->text < 'A' || *token->text > 'Z' || at == token->text + token->length ||
        length == 0 || at[length] != ']')
        return NULL;
    bool has_single_quotes = length > 1 && at[0] == '\'' && at[length - 1] == '\'';
    token->value = at + has_single_quotes;
    token->value_length = has_single_quotes ? length - 2 : length;
    return at + length + 1;
}

/* Reads [Name "value"] and returns what follows it, or NULL. Many programs fail to escape quotes
 * and backslashes, so the value ends at the first quote that a bracket follows. */
static char *scan_tag(char *text, pgn_token *token) {
    if (*text != '[')
        return NULL;
    char *at = pgn_text_skip_space(text + 1);
    token->text = at;
    while (is_name_character(*at))
        at++;
    token->length = (size_t)(at - token->text);
    at = pgn_text_skip_space(at);
    size_t opening = quote_length(at);
    token->is_unquoted = opening == 0;
    if (token->length == 0)
        return NULL;
    if (token->is_unquoted)
        return scan_unquoted_value(at, token);
    at += opening;
    token->value = at;
    char *rest = NULL;
    for (bool escaped = false; *at; at++) {
        size_t closing = opening == 1 ? *at == '"' : quote_length(at);
        char *after = closing ? pgn_text_skip_space(at + closing) : at;
        if (closing && *after == ']') {
            token->value_length = (size_t)(at - token->value);
            rest = after + 1;
            if (!escaped)
                break;
        }
        escaped = !escaped && *at == '\\';
    }
    return rest;
}

/* A comma parts words, except in 0,5-0,5. */
static bool is_parting_comma(const char *at, const char *start) {
    return *at == ',' && !(at > start && at[-1] == '0' && at[1] == '5' && at[2] != '.');
}

/* Adds the characters up to the next space or bracket, in plain form. Returns what follows. */
static char *scan_piece(char *text, char word[PGN_WORD_BYTES]) {
    const char *start = text;
    size_t length = strlen(word);
    do {
        const char *plain = NULL;
        size_t sign_length = (unsigned char)*text < 0x80 ? 0 : pgn_text_plain_form(text, &plain);
        if (sign_length == 0) {
            if (length < PGN_WORD_BYTES - 1)
                word[length++] = *text;
            text++;
            continue;
        }
        if (*plain == ' ')
            break;
        while (*plain && length < PGN_WORD_BYTES - 1)
            word[length++] = *plain++;
        text += sign_length;
    } while (!ends_word((unsigned char)*text) && !is_parting_comma(text, start));
    word[length] = '\0';
    return text;
}

static bool is_alphanumeric(char c) {
    return is_digit(c) || ((c | 32) >= 'a' && (c | 32) <= 'z');
}

/* What follows the lone dash, colon or x at `text`, or NULL if there is none. */
static char *after_link(char *text) {
    const char *plain = text;
    size_t length = pgn_text_plain_form(text, &plain);
    if (*plain != '-' && *plain != ':' && *plain != 'x')
        return NULL;
    return pgn_text_skip_space(text + (length ? length : 1));
}

static bool starts_operand(const char *text) {
    return is_alphanumeric(*text) || strncmp(text, "½", strlen("½")) == 0;
}

/* After a pawn's step to the last row: adds the piece in "(Q)", "= Q" or "Q". */
static char *scan_promotion(char *text, char word[PGN_WORD_BYTES]) {
    size_t length = strlen(word);
    size_t square_end = length - (length > 0 && word[length - 1] == '=');
    if (square_end < 2 || length + 2 > PGN_WORD_BYTES || *word < 'a' || *word > 'h' ||
        (word[square_end - 1] != '1' && word[square_end - 1] != '8'))
        return text;
    char *at = text + strspn(text, " =");
    bool is_bracketed = *at == '(';
    at += is_bracketed;
    if (!*at || !strchr("QRBNqrbn", *at) ||
        (is_bracketed ? at[1] != ')' : is_alphanumeric(at[1]) || at[1] == '-'))
        return text;
    word[length] = *at;
    word[length + 1] = '\0';
    at += 1 + is_bracketed;
    return *at && strchr("+#!?", *at) ? scan_piece(at, word) : at;
}

/* Copies the word at `text`, and returns what follows it. Spaces around a dash do not end it, so
 * "1 - 0", "O - O" and "e2 - e4" are one word each. */
static char *scan_word(char *text, char word[PGN_WORD_BYTES]) {
    word[0] = '\0';
    text = scan_piece(text, word);
    for (size_t length; (length = strlen(word)) > 0 && length + 2 < PGN_WORD_BYTES;) {
        char *next = pgn_text_skip_space(text);
        char *operand = is_alphanumeric(word[length - 1]) ? after_link(next) : NULL;
        if (operand && starts_operand(operand)) {
            memcpy(word + length, *next == 'x' ? "x" : "-", 2);
            text = scan_piece(operand, word);
        } else if (length > 1 && word[length - 1] == '-' && is_alphanumeric(word[length - 2]) &&
                   starts_operand(next)) {
            text = scan_piece(next, word);
        } else {
            break;
        }
    }
    return scan_promotion(text, word);
}

/* What follows the "12.", "12)", "12..." or "..." at `text`, or NULL if it is something else. */
static char *scan_move_number(char *text) {
    char *at = text;
    while (is_digit(*at))
        at++;
    if (*text == '0' && (at[0] != '.' || is_digit(at[1])))
        return NULL; /* 0-0, 0-1, 0000 or 0.5-0.5 */
    const char *digits_end = at;
    while (*at == '.' || ((unsigned char)*at >= 0x80 && strncmp(at, "…", strlen("…")) == 0))
        at += *at == '.' ? 1 : strlen("…");
    if (at > text && at == digits_end && *at == ')')
        return at + 1;
    bool is_bare_number =
        at > text && ends_word((unsigned char)*at) && !after_link(pgn_text_skip_space(at));
    return at > digits_end || is_bare_number ? at : NULL;
}

/* A comment with no closing brace must not swallow the games that follow. */
static bool starts_next_game(const pgn_lexer *lexer) {
    pgn_token tag;
    return lexer->at_line_start && scan_tag(lexer->cursor, &tag) &&
           ((lexer->after_blank_line && !tag.is_unquoted) ||
            strncasecmp(tag.text, "Event ", strlen("Event ")) == 0);
}

static void abandon_comment(pgn_lexer *lexer, pgn_token *token) {
    token->kind = TOKEN_UNCLOSED_COMMENT;
    token->line = lexer->comment_line;
    lexer->comment_line = 0;
}

static void scan_comment(pgn_lexer *lexer, pgn_token *token) {
    token->kind = TOKEN_COMMENT;
    token->text = lexer->cursor;
    token->length = strcspn(lexer->cursor, lexer->comment_line ? "}" : "");
    lexer->cursor += token->length;
    if (*lexer->cursor == '}') {
        lexer->cursor++;
        lexer->comment_line = 0;
    }
}

static char *skip_gap(const pgn_lexer *lexer) {
    char *at = pgn_text_skip_space(lexer->cursor);
    while (*at == ',' && !lexer->comment_line)
        at = pgn_text_skip_space(at + 1);
    return at;
}

/* Moves to the start of the next token, on whatever line it is. */
static status find_token(pgn_lexer *lexer) {
    while (!lexer->cursor || !*(lexer->cursor = skip_gap(lexer))) {
        lexer->after_blank_line = lexer->at_line_start;
        lexer->at_line_start = true;
        lexer->cursor = NULL;
        char *line = NULL;
        status result = line_reader_next(lexer->lines, &line, &lexer->failure);
        if (result != STATUS_OK)
            return result;
        if (!text_is_utf8(line)) {
            text_to_utf8(line, lexer->converted);
            line = lexer->converted;
        }
        bool is_escape_line = *line == '%' && !lexer->comment_line;
        lexer->cursor = is_escape_line ? NULL : line;
    }
    return STATUS_OK;
}

static void scan_token(pgn_lexer *lexer, pgn_token *token) {
    char *at = lexer->cursor;
    char *rest = NULL;
    if (*at == '{' || *at == ';') {
        lexer->comment_line = *at == '{' ? token->line : 0;
        lexer->cursor++;
        scan_comment(lexer, token);
        return;
    }
    if (*at == '(' || *at == ')') {
        token->kind = *at == '(' ? TOKEN_OPEN : TOKEN_CLOSE;
        rest = at + 1;
    } else if (*at == '[') {
        rest = scan_tag(at, token);
        token->kind = rest ? TOKEN_TAG : TOKEN_BAD_TAG;
        rest = rest ? rest : at + strlen(at);
    } else {
        rest = scan_move_number(at);
        token->kind = rest ? TOKEN_MOVE_NUMBER : TOKEN_WORD;
        token->text = rest ? at : lexer->word;
        token->length = rest ? (size_t)(rest - at) : 0;
        rest = rest ? rest : scan_word(at, lexer->word);
    }
    lexer->cursor = rest;
}

void pgn_lexer_next(pgn_lexer *lexer, pgn_token *token) {
    status result = find_token(lexer);
    token->line = line_reader_number(lexer->lines);
    token->continues_comment = lexer->comment_line != 0;
    token->starts_line = lexer->at_line_start;
    token->follows_blank_line = lexer->at_line_start && lexer->after_blank_line;
    if (result != STATUS_OK && result != STATUS_END) {
        token->kind = TOKEN_UNREADABLE;
        lexer->comment_line = 0;
    } else if (lexer->comment_line && (result == STATUS_END || starts_next_game(lexer))) {
        abandon_comment(lexer, token);
    } else if (result == STATUS_END) {
        token->kind = TOKEN_END;
    } else {
        (lexer->comment_line ? scan_comment : scan_token)(lexer, token);
        lexer->at_line_start = false;
    }
}

void pgn_lexer_peek_word(const pgn_lexer *lexer, char word[PGN_WORD_BYTES]) {
    char *at = pgn_text_skip_space(lexer->cursor);
    word[0] = '\0';
    if (*at)
        scan_word(at, word);
}

void pgn_lexer_skip_prose(pgn_lexer *lexer) {
    char *tag = strstr(lexer->cursor, "[Event \"");
    lexer->cursor = tag;
}
