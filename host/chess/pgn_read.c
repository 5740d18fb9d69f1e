/* Puts tokens together into games. After a game's first fault the reader only follows its
 * structure, to find where the next game starts. */
#include "chess/pgn.h"

#include <stdarg.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

#include "base/text.h"
#include "base/util.h"
#include "chess/fen.h"
#include "chess/notation.h"
#include "chess/pgn_lexer.h"
#include "chess/pgn_text.h"

typedef enum { BETWEEN_GAMES, IN_TAGS, IN_MOVES, GAME_COMPLETE } game_phase;

/* What a variation takes the place of. */
typedef struct {
    int ply_count;
    pgn_ply last_ply;
} fork_point;

struct pgn_reader {
    void (*visit_variation)(void *context, const pgn_game *line); /* or NULL */
    void *visit_context;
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
    pgn_tag tags[PGN_MAX_TAGS];
    pgn_ply plies[PGN_MAX_PLIES];
    char text[PGN_MAX_TEXT_BYTES];
};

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

__attribute__((format(printf, 3, 4))) static void reject(pgn_reader *reader, long line,
                                                         const char *format, ...) {
    if (reader->is_bad)
        return;
    error_message cause;
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(cause.text, sizeof cause.text, format, arguments);
    va_end(arguments);
    error_set(&reader->fault, STATUS_BAD_INPUT, "%s:%ld: %s", line_reader_path(reader->lexer.lines),
              line, cause.text);
    reader->is_bad = true;
}

/* Copies text to where it lasts as long as the game. */
static char *keep_text(pgn_reader *reader, const char *text, size_t length) {
    if (length >= PGN_MAX_TEXT_BYTES - reader->text_used) {
        reject(reader, reader->token.line, "the game has over %d MiB of tags and comments",
               PGN_MAX_TEXT_BYTES >> 20);
        return NULL;
    }
    char *kept = memcpy(reader->text + reader->text_used, text, length);
    kept[length] = '\0';
    reader->text_used += length + 1;
    return kept;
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
        reject(reader, reader->token.line,
               "the variant is \"%.40s\"; only standard chess and Chess960 are read", name);
    else if (!fen || !*fen)
        position_set_chess960(&reader->game.start, variant == PGN_CHESS960);
    else if (fen_parse_as(fen, variant == PGN_CHESS960, &reader->game.start, &cause) != STATUS_OK)
        reject(reader, reader->token.line, "in the FEN tag: %s", cause.text);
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
        reject(reader, token->line, "the game has over %d tags", PGN_MAX_TAGS);
        return;
    }
    char *name = keep_text(reader, token->text, token->length);
    char *value = keep_text(reader, token->value, token->value_length);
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

static void take_comment(pgn_reader *reader) {
    const char *text = reader->token.text;
    size_t length = reader->token.length;
    for (; length > 0 && (unsigned char)*text <= ' '; length--)
        text++;
    while (length > 0 && (unsigned char)text[length - 1] <= ' ')
        length--;
    char *kept = length > 0 ? keep_text(reader, text, length) : NULL;
    if (!kept)
        return;
    pgn_game *game = &reader->game;
    const char **comment =
        game->ply_count > 0 ? &reader->plies[game->ply_count - 1].comment : &game->comment;
    if (*comment)
        kept[-1] = ' '; /* the earlier part was the last text kept */
    else
        *comment = kept;
}

static void take_nag(pgn_reader *reader, int nag) {
    if (nag <= 0 || reader->game.ply_count == 0)
        return;
    uint8_t *nags = reader->plies[reader->game.ply_count - 1].nags;
    uint8_t *unused = memchr(nags, 0, PGN_MAX_NAGS);
    if (unused)
        *unused = (uint8_t)nag;
}

static bool is_null_move(const char *word) {
    return strcmp(word, "--") == 0 || strcmp(word, "Z0") == 0 || strcmp(word, "0000") == 0 ||
           strcmp(word, "@@@@") == 0;
}

static void play(pgn_reader *reader, chess_move move) {
    if (reader->game.ply_count == PGN_MAX_PLIES) {
        reject(reader, reader->token.line, "the game has over %d plies", PGN_MAX_PLIES);
    } else if (move == MOVE_NONE && reader->pos.checkers) {
        reject(reader, reader->token.line, "a null move is played in check");
    } else {
        reader->plies[reader->game.ply_count++] = (pgn_ply){.move = move};
        pgn_advance(&reader->pos, move);
    }
}

/* Reads a move with signs stuck to it, such as "Nf3!?" or "e4+-". */
static bool take_annotated_move(pgn_reader *reader, const char *word) {
    size_t length = strlen(word);
    for (size_t cut = 2; cut <= length; cut++) {
        int nag = cut < length ? pgn_text_nag(word + cut) : -1;
        char bare[PGN_WORD_BYTES] = "";
        memcpy(bare, word, cut);
        chess_move move = MOVE_NONE;
        if (nag >= 0 && notation_parse(&reader->pos, bare, &move, NULL) == STATUS_OK) {
            play(reader, move);
            take_nag(reader, nag);
            return true;
        }
    }
    return false;
}

static void take_move_or_sign(pgn_reader *reader, const char *word) {
    if (strpbrk(word, "!?") && take_annotated_move(reader, word))
        return;
    chess_move move = MOVE_NONE;
    error_message cause;
    int64_t number = 0;
    if (notation_parse(&reader->pos, word, &move, &cause) == STATUS_OK || is_null_move(word)) {
        play(reader, move);
    } else if (*word == '$' && text_to_int(word + 1, &number)) {
        take_nag(reader, number > 0 && number <= UINT8_MAX ? (int)number : 0);
    } else if (pgn_text_nag(word) >= 0) {
        take_nag(reader, pgn_text_nag(word));
    } else if (!take_annotated_move(reader, word)) {
        reject(reader, reader->token.line, "%s's move %u: %s",
               reader->pos.side == WHITE ? "White" : "Black", reader->pos.fullmove, cause.text);
    }
}

static void take_word(pgn_reader *reader) {
    const char *word = reader->token.text;
    pgn_result result = PGN_UNFINISHED;
    if ((*word < 'A' || *word == 'O') && pgn_result_parse(word, &result)) {
        if (reader->game.result == PGN_UNFINISHED)
            reader->game.result = result;
        reader->phase = GAME_COMPLETE;
    } else if (!reader->is_bad) {
        take_move_or_sign(reader, word);
    }
}

static void go_back_to(pgn_reader *reader, int ply_count) {
    reader->game.ply_count = ply_count;
    reader->pos = reader->game.start;
    for (int ply = 0; ply < ply_count; ply++)
        pgn_advance(&reader->pos, reader->plies[ply].move);
}

static void enter_variation(pgn_reader *reader, fork_point *fork) {
    int count = reader->game.ply_count;
    if (count == 0) {
        reject(reader, reader->token.line, "a variation comes before any move");
        return;
    }
    *fork = (fork_point){count, reader->plies[count - 1]};
    go_back_to(reader, count - 1);
}

static void leave_variation(pgn_reader *reader, const fork_point *fork) {
    reader->visit_variation(reader->visit_context, &reader->game);
    reader->plies[fork->ply_count - 1] = fork->last_ply;
    go_back_to(reader, fork->ply_count);
}

static void take_bracket(pgn_reader *reader) {
    const pgn_token *token = &reader->token;
    bool follows = reader->visit_variation && !reader->is_bad;
    if (token->kind == TOKEN_CLOSE && reader->nesting == 0) {
        reject(reader, token->line, "\")\" closes no variation");
    } else if (token->kind == TOKEN_CLOSE) {
        reader->nesting--;
        if (follows)
            leave_variation(reader, &reader->forks[reader->nesting]);
    } else if (reader->nesting == PGN_MAX_NESTING) {
        reject(reader, token->line, "variations nest over %d deep", PGN_MAX_NESTING);
    } else {
        if (follows && reader->nesting > 0 &&
            reader->game.ply_count < reader->forks[reader->nesting - 1].ply_count)
            reject(reader, token->line, "a variation comes before any move");
        else if (follows)
            enter_variation(reader, &reader->forks[reader->nesting]);
        if (reader->nesting++ == 0)
            reader->variation_line = token->line;
    }
}

void pgn_reader_follow_variations(pgn_reader *reader,
                                  void (*visit)(void *context, const pgn_game *line),
                                  void *context) {
    reader->visit_variation = visit;
    reader->visit_context = context;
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
        return token->text[token->length - 1] == '.' && looks_like_move(word);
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
        reader->game.comment = NULL; /* one among the tags is about no move */
        take_tag(reader);
        return;
    case TOKEN_BAD_TAG:
        reject(reader, token->line, "a tag should read [Name \"value\"], on one line");
        return;
    case TOKEN_COMMENT:
        if (reader->nesting == 0 && !reader->is_bad)
            take_comment(reader);
        return;
    case TOKEN_UNCLOSED_COMMENT:
        reject(reader, token->line, "the comment that starts here has no \"}\"");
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
        take_bracket(reader);
    else if (token->kind == TOKEN_WORD && reader->nesting == 0)
        take_word(reader);
    else if (token->kind == TOKEN_WORD && reader->visit_variation && !reader->is_bad)
        take_move_or_sign(reader, token->text);
}

static void start_game(pgn_reader *reader) {
    reader->game = (pgn_game){
        .start = reader->standard_start,
        .tags = reader->tags,
        .plies = reader->plies,
        .line = reader->token.line,
    };
    reader->phase = IN_TAGS;
    reader->pos = reader->standard_start;
    reader->nesting = 0;
    reader->is_bad = false;
    reader->text_used = 0;
}

status pgn_read(pgn_reader *reader, pgn_game *game, error_message *error) {
    const pgn_token *token = &reader->token;
    for (reader->phase = BETWEEN_GAMES; reader->phase != GAME_COMPLETE;) {
        if (!reader->token_is_held)
            pgn_lexer_next(&reader->lexer, &reader->token);
        reader->token_is_held = false;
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
    if (reader->nesting > 0)
        reject(reader, reader->variation_line, "the variation that starts here has no \")\"");
    if (reader->is_bad)
        return error_set(error, STATUS_BAD_INPUT, "%s", reader->fault.text);
    *game = reader->game;
    return STATUS_OK;
}
