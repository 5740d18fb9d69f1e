/* Puts tokens together into games. After a game's first fault the reader only follows its
 * structure, to find where the next game starts. */
#include "chess/pgn.h"

#include <stdlib.h>
#include <string.h>
#include <strings.h>

#include "base/text.h"
#include "base/util.h"
#include "chess/fen.h"
#include "chess/notation.h"
#include "chess/pgn_reader.h"
#include "chess/pgn_text.h"

status pgn_reader_open(const char *path, pgn_reader **reader, error_message *error) {
    pgn_reader *opened = calloc(1, sizeof *opened);
    if (!opened)
        return error_set(error, STATUS_FAILED, "%s: out of memory", path);
    status result = pgn_lexer_open(&opened->lexer, path, error);
    if (result != STATUS_OK) {
        pgn_reader_close(opened);
        return result;
    }
    opened->standard_start = fen_start_position();
    *reader = opened;
    return STATUS_OK;
}

void pgn_reader_close(pgn_reader *reader) {
    if (reader) {
        pgn_lexer_close(&reader->lexer);
        free(reader);
    }
}

static void remove_escapes(char *text) {
    char *to = text;
    for (; *text; text++) {
        text += text[0] == '\\' && (text[1] == '\\' || text[1] == '"');
        *to++ = *text;
    }
    *to = '\0';
}

/* The FEN and Variant tags may come in either order, so each reads both. */
static void set_up_start(pgn_reader *reader) {
    const char *name = pgn_find_tag(&reader->game, "Variant");
    const char *fen = pgn_find_tag(&reader->game, "FEN");
    pgn_variant variant = pgn_variant_named(name ? name : "");
    error_message cause;
    if (variant == PGN_OTHER_VARIANT)
        pgn_reject(reader, reader->token.line,
                   "the variant is \"%.40s\"; only standard chess and Chess960 are read", name);
    else if (!fen || !*fen)
        position_set_chess960(&reader->game.start, variant == PGN_CHESS960);
    else if ((name ? fen_parse_as(fen, variant == PGN_CHESS960, &reader->game.start, &cause)
                   : fen_parse(fen, &reader->game.start, &cause)) != STATUS_OK)
        pgn_reject(reader, reader->token.line, "in the FEN tag: %s", cause.text);
    reader->pos = reader->game.start;
}

/* Takes a result in typographic signs, or with spaces, too. */
static void take_result_tag(pgn_reader *reader, const char *value) {
    char word[PGN_WORD_BYTES] = "";
    for (size_t length = 0; *value && length + 4 < sizeof word; length = strlen(word)) {
        char same[2] = {*value, '\0'};
        const char *plain = same;
        size_t sign_length = pgn_text_plain_form(value, &plain);
        value += sign_length ? sign_length : 1;
        if (*plain != ' ')
            memcpy(word + length, plain, strlen(plain) + 1);
    }
    pgn_result_parse(word, &reader->game.result);
}

static void take_tag(pgn_reader *reader) {
    const pgn_token *token = &reader->token;
    if (reader->game.tag_count == PGN_MAX_TAGS) {
        pgn_reject(reader, token->line, "the game has over %d tags", PGN_MAX_TAGS);
        return;
    }
    char *name = pgn_keep_text(reader, token->text, token->length);
    char *value = pgn_keep_text(reader, token->value, token->value_length);
    if (!name || !value)
        return;
    remove_escapes(value);
    value = text_trim(value);
    reader->tags[reader->game.tag_count++] = (pgn_tag){name, value};

    if (strcasecmp(name, "FEN") == 0 || strcasecmp(name, "Variant") == 0)
        set_up_start(reader);
    else if (strcasecmp(name, "Result") == 0)
        take_result_tag(reader, value);
}

void pgn_reader_follow_variations(pgn_reader *reader,
                                  void (*visit)(void *context, const pgn_game *line),
                                  void *context) {
    reader->visit_variation = visit;
    reader->visit_context = context;
}

void pgn_reader_keep_all(pgn_reader *reader) {
    reader->keeps_all = true;
}

static bool is_first_move(const pgn_reader *reader, const char *word) {
    chess_move move = MOVE_NONE;
    return notation_parse(&reader->standard_start, word, &move, NULL) == STATUS_OK;
}

static bool looks_like_move(const char *word) {
    size_t digit = strcspn(word, "0123456789");
    bool names_square = digit > 0 && digit < 5 && word[digit];
    return names_square || strncasecmp(word, "O-O", 3) == 0 || strncmp(word, "0-0", 3) == 0;
}

/* Tells a game, which may have no tags, from the prose around games. */
static bool token_opens_game(const pgn_reader *reader) {
    const pgn_token *token = &reader->token;
    char word[PGN_WORD_BYTES];
    switch (token->kind) {
    case TOKEN_MOVE_NUMBER:
        pgn_lexer_peek_word(&reader->lexer, word);
        return strchr(".)", token->text[token->length - 1]) && looks_like_move(word);
    case TOKEN_WORD:
        return token->starts_line && is_first_move(reader, token->text);
    case TOKEN_BAD_TAG:
        return strncasecmp(token->text, "Event", 5) == 0 || strncasecmp(token->text, "FEN", 3) == 0;
    default:
        return token->kind == TOKEN_TAG || token->kind == TOKEN_UNREADABLE;
    }
}

static bool repeats_tag(const pgn_reader *reader) {
    char name[PGN_WORD_BYTES];
    snprintf(name, sizeof name, "%.*s", (int)reader->token.length, reader->token.text);
    return pgn_find_tag(&reader->game, name) != NULL;
}

/* Finds the end of a game that lacks its result. */
static bool token_opens_next_game(const pgn_reader *reader) {
    const pgn_token *token = &reader->token;
    if (token->kind == TOKEN_TAG) {
        bool is_event = token->length == 5 && strncasecmp(token->text, "Event", 5) == 0;
        return reader->phase == IN_MOVES ||
               ((is_event || token->follows_blank_line) && repeats_tag(reader));
    }
    if (token->kind != TOKEN_MOVE_NUMBER || !token->starts_line || reader->phase != IN_MOVES ||
        reader->nesting > 0 || token->length != 2 || strncmp(token->text, "1.", 2) != 0 ||
        (reader->game.ply_count == 0 && !reader->is_bad) || pgn_find_tag(&reader->game, "FEN"))
        return false;
    char word[PGN_WORD_BYTES];
    pgn_lexer_peek_word(&reader->lexer, word);
    return is_first_move(reader, word);
}

static void take_token(pgn_reader *reader) {
    const pgn_token *token = &reader->token;
    switch (token->kind) {
    case TOKEN_TAG:
        if (!reader->keeps_all)
            reader->game.comment = NULL; /* one among the tags is about no move */
        take_tag(reader);
        return;
    case TOKEN_BAD_TAG:
        pgn_reject(reader, token->line, "a tag should read [Name \"value\"], on one line");
        return;
    case TOKEN_COMMENT:
        pgn_take_comment(reader);
        return;
    case TOKEN_UNCLOSED_COMMENT:
        pgn_reject(reader, token->line, "the comment that starts here has no \"}\"");
        reader->phase = GAME_COMPLETE;
        return;
    case TOKEN_UNREADABLE:
        error_set(&reader->fault, STATUS_BAD_INPUT, "%s (nothing after this line is read)",
                  reader->lexer.failure.text);
        reader->is_bad = true;
        reader->phase = GAME_COMPLETE;
        return;
    default:
        reader->phase = IN_MOVES;
    }
    if (token->kind == TOKEN_OPEN || token->kind == TOKEN_CLOSE)
        pgn_take_bracket(reader);
    else if (token->kind == TOKEN_WORD)
        pgn_take_word(reader);
}

static void start_game(pgn_reader *reader) {
    reader->game = (pgn_game){
        .start = reader->standard_start,
        .tags = reader->tags,
        .plies = reader->plies,
        .line = reader->token.line,
        .is_whole = reader->keeps_all,
    };
    reader->phase = IN_TAGS;
    reader->pos = reader->standard_start;
    reader->nesting = 0;
    reader->is_bad = false;
    reader->text_used = 0;
    reader->side_plies_used = reader->variations_used = 0;
}

static void next_token(pgn_reader *reader) {
    pgn_token *token = &reader->token;
    if (!reader->token_is_held)
        pgn_lexer_next(&reader->lexer, token);
    reader->token_is_held = false;
    /* Among moves, "[Diagram 1]" is more likely a remark than the start of another game. */
    if (token->kind == TOKEN_TAG && token->is_unquoted && reader->phase == IN_MOVES &&
        !token->follows_blank_line && strncasecmp(token->text, "Event", 5) != 0)
        token->kind = TOKEN_BAD_TAG;
}

static void take_comments_after_result(pgn_reader *reader) {
    const pgn_token *token = &reader->token;
    for (next_token(reader);
         token->kind == TOKEN_COMMENT && (token->continues_comment || !token->follows_blank_line);
         next_token(reader))
        pgn_take_comment(reader);
    reader->token_is_held = true;
}

status pgn_read(pgn_reader *reader, pgn_game *game, error_message *error) {
    const pgn_token *token = &reader->token;
    for (reader->phase = BETWEEN_GAMES; reader->phase != GAME_COMPLETE;) {
        next_token(reader);
        if (reader->phase != BETWEEN_GAMES) {
            if (token->kind == TOKEN_END || token_opens_next_game(reader)) {
                reader->token_is_held = true;
                break;
            }
            take_token(reader);
        } else if (token->kind == TOKEN_END) {
            return STATUS_END;
        } else if (token_opens_game(reader)) {
            start_game(reader);
            take_token(reader);
        } else if (token->kind != TOKEN_COMMENT && token->kind != TOKEN_UNCLOSED_COMMENT) {
            pgn_lexer_skip_prose(&reader->lexer);
        }
    }
    if (reader->keeps_all && reader->phase == GAME_COMPLETE && !reader->is_bad)
        take_comments_after_result(reader);
    if (reader->nesting > 0)
        pgn_reject(reader, reader->variation_line, "the variation that starts here has no \")\"");
    if (reader->is_bad)
        return error_set(error, STATUS_BAD_INPUT, "%s", reader->fault.text);
    *game = reader->game;
    return STATUS_OK;
}
