/* A game's moves, comments and variations, token by token. */
#include <stdarg.h>
#include <string.h>

#include "base/text.h"
#include "chess/notation.h"
#include "chess/pgn_reader.h"
#include "chess/pgn_text.h"

void pgn_reject(pgn_reader *reader, long line, const char *format, ...) {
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

char *pgn_keep_text(pgn_reader *reader, const char *text, size_t length) {
    if (length >= PGN_MAX_TEXT_BYTES - reader->text_used) {
        pgn_reject(reader, reader->token.line, "the game has over %d MiB of tags and comments",
                   PGN_MAX_TEXT_BYTES >> 20);
        return NULL;
    }
    char *kept = memcpy(reader->text + reader->text_used, text, length);
    kept[length] = '\0';
    reader->text_used += length + 1;
    return kept;
}

static bool reads_variations(const pgn_reader *reader) {
    return (reader->visit_variation || reader->keeps_all) && !reader->is_bad;
}

/* The open variation if it has no move yet, or NULL. */
static fork_point *bare_fork(pgn_reader *reader) {
    fork_point *fork = reader->nesting > 0 ? &reader->forks[reader->nesting - 1] : NULL;
    return fork && reader->game.ply_count < fork->ply_count ? fork : NULL;
}

static void add_to_comment(pgn_reader *reader, const char **comment, char joint, const char *text,
                           size_t length) {
    size_t earlier = *comment ? strlen(*comment) : 0;
    if (*comment && *comment + earlier + 1 != reader->text + reader->text_used)
        *comment = pgn_keep_text(reader, *comment, earlier);
    char *kept = pgn_keep_text(reader, text, length);
    if (kept && *comment)
        kept[-1] = joint; /* the earlier part was the last text kept */
    else
        *comment = kept;
}

void pgn_take_comment(pgn_reader *reader) {
    if (reader->is_bad || (reader->nesting > 0 && !reader->keeps_all))
        return;
    const char *text = reader->token.text;
    size_t length = reader->token.length;
    for (; length > 0 && (unsigned char)*text <= ' '; length--)
        text++;
    while (length > 0 && (unsigned char)text[length - 1] <= ' ')
        length--;
    pgn_game *game = &reader->game;
    fork_point *fork = bare_fork(reader);
    const char **comment = &game->comment;
    if (fork)
        comment = &fork->comment;
    else if (game->ply_count > 0)
        comment = &reader->plies[game->ply_count - 1].comment;
    char joint = (char)(reader->token.continues_comment ? '\n' : *PGN_COMMENT_BREAK);
    if (joint == '\n' && reader->keeps_all && reader->token.follows_blank_line && *comment &&
        length > 0)
        add_to_comment(reader, comment, joint, "", 0);
    if (length > 0)
        add_to_comment(reader, comment, (char)(reader->keeps_all ? joint : ' '), text, length);
}

static void take_nag(pgn_reader *reader, int nag) {
    if (nag <= 0 || reader->game.ply_count == 0 || bare_fork(reader))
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
        pgn_reject(reader, reader->token.line, "the game has over %d plies", PGN_MAX_PLIES);
    } else if (move == MOVE_NONE && reader->pos.checkers) {
        pgn_reject(reader, reader->token.line, "a null move is played in check");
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
        pgn_reject(reader, reader->token.line, "%s's move %u: %s",
                   reader->pos.side == WHITE ? "White" : "Black", reader->pos.fullmove, cause.text);
    }
}

void pgn_take_word(pgn_reader *reader) {
    const char *word = reader->token.text;
    pgn_result result = PGN_UNFINISHED;
    if (reader->nesting > 0) {
        /* Some programs end a variation with a result, which ends nothing. */
        if (reads_variations(reader) && !pgn_result_parse(word, &result))
            take_move_or_sign(reader, word);
    } else if ((*word < 'A' || *word == 'O') && pgn_result_parse(word, &result)) {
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
        pgn_reject(reader, reader->token.line, "a variation comes before any move");
        return;
    }
    *fork = (fork_point){count, reader->plies[count - 1], NULL};
    go_back_to(reader, count - 1);
}

/* Hangs the variation that has just closed on the move that it replaces. */
static void keep_variation(pgn_reader *reader, fork_point *fork) {
    int first = fork->ply_count - 1;
    int count = reader->game.ply_count - first;
    if (count == 0) {
        if (fork->comment)
            add_to_comment(reader, &fork->last_ply.comment, *PGN_COMMENT_BREAK, fork->comment,
                           strlen(fork->comment));
        return;
    }
    if (count > PGN_MAX_PLIES - reader->side_plies_used) {
        pgn_reject(reader, reader->token.line, "the game has over %d plies in variations",
                   PGN_MAX_PLIES);
        return;
    }
    pgn_ply *plies = reader->side_plies + reader->side_plies_used;
    memcpy(plies, reader->plies + first, (size_t)count * sizeof *plies);
    reader->side_plies_used += count;
    pgn_variation *kept = &reader->variations[reader->variations_used++];
    *kept = (pgn_variation){.comment = fork->comment, .ply_count = count, .plies = plies};
    const pgn_variation **end = &fork->last_ply.variations;
    while (*end)
        end = &reader->variations[*end - reader->variations].next;
    *end = kept;
}

static void leave_variation(pgn_reader *reader, fork_point *fork) {
    if (reader->visit_variation)
        reader->visit_variation(reader->visit_context, &reader->game);
    if (reader->keeps_all)
        keep_variation(reader, fork);
    reader->plies[fork->ply_count - 1] = fork->last_ply;
    go_back_to(reader, fork->ply_count);
}

void pgn_take_bracket(pgn_reader *reader) {
    const pgn_token *token = &reader->token;
    bool follows = reads_variations(reader);
    if (token->kind == TOKEN_CLOSE && reader->nesting == 0) {
        pgn_reject(reader, token->line, "\")\" closes no variation");
    } else if (token->kind == TOKEN_CLOSE) {
        reader->nesting--;
        if (follows)
            leave_variation(reader, &reader->forks[reader->nesting]);
    } else if (reader->nesting == PGN_MAX_NESTING) {
        pgn_reject(reader, token->line, "variations nest over %d deep", PGN_MAX_NESTING);
    } else {
        if (follows && bare_fork(reader))
            pgn_reject(reader, token->line, "a variation comes before any move");
        else if (follows)
            enter_variation(reader, &reader->forks[reader->nesting]);
        if (reader->nesting++ == 0)
            reader->variation_line = token->line;
    }
}
