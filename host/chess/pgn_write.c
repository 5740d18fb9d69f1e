/* The export format. Text from outside cannot end the tag or comment that holds it. */
#include "chess/pgn.h"

#include <string.h>
#include <strings.h>

#include "base/util.h"
#include "chess/fen.h"
#include "chess/notation.h"

enum { LINE_COLUMNS = 79 };

static const pgn_tag roster[] = {
    {"Event", "?"}, {"Site", "?"},  {"Date", "????.??.??"},
    {"Round", "?"}, {"White", "?"}, {"Black", "?"},
};

typedef struct {
    FILE *stream;
    size_t column;
    bool keeps_lines; /* of comments */
} line_filler;

static void write_tag(FILE *stream, const char *name, const char *value) {
    fprintf(stream, "[%s \"", name);
    for (; *value; value++) {
        if (*value == '"' || *value == '\\')
            fputc('\\', stream);
        fputc((unsigned char)*value < ' ' ? ' ' : *value, stream);
    }
    fputs("\"]\n", stream);
}

static bool has_own_place(const pgn_game *game, const char *name) {
    if (strcasecmp(name, "Variant") == 0)
        return game->start.chess960;
    for (int i = 0; i < COUNT_OF(roster); i++)
        if (strcasecmp(name, roster[i].name) == 0)
            return true;
    return strcasecmp(name, "Result") == 0 || strcasecmp(name, "SetUp") == 0 ||
           strcasecmp(name, "FEN") == 0;
}

static void write_tags(FILE *stream, const pgn_game *game) {
    for (int i = 0; i < COUNT_OF(roster); i++) {
        const char *value = pgn_find_tag(game, roster[i].name);
        write_tag(stream, roster[i].name, value ? value : roster[i].value);
    }
    write_tag(stream, "Result", pgn_result_text(game->result));
    char fen[FEN_MAX_BYTES];
    fen_format_xfen(&game->start, fen);
    if (game->start.chess960)
        write_tag(stream, "Variant", "Chess960");
    if (game->start.chess960 || strcmp(fen, FEN_START) != 0) {
        write_tag(stream, "SetUp", "1");
        write_tag(stream, "FEN", fen);
    }
    for (int i = 0; i < game->tag_count; i++)
        if (!has_own_place(game, game->tags[i].name))
            write_tag(stream, game->tags[i].name, game->tags[i].value);
    fputc('\n', stream);
}

/* Writes the space or line break before a word of `length` bytes. */
static void make_room(line_filler *filler, size_t length, bool may_break) {
    if (filler->column > 0) {
        bool breaks = may_break && filler->column + 1 + length > LINE_COLUMNS;
        fputc(breaks ? '\n' : ' ', filler->stream);
        filler->column = breaks ? 0 : filler->column + 1;
    }
    filler->column += length;
}

static void write_word(line_filler *filler, const char *word) {
    make_room(filler, strlen(word), true);
    fputs(word, filler->stream);
}

/* At the start of a line this would read as a tag or an escape. */
static bool may_start_line(const char *word) {
    return *word != '%' && (*word != '[' || word[1] == '%');
}

/* Writes up to the next PGN_COMMENT_BREAK, and returns what follows that, or NULL. */
static const char *write_comment_with_its_lines(line_filler *filler, const char *comment) {
    make_room(filler, strcspn(comment, "\n" PGN_COMMENT_BREAK) + 2, true);
    fputc('{', filler->stream);
    for (; *comment && *comment != *PGN_COMMENT_BREAK; comment++) {
        fputc(*comment == '}' ? ')' : *comment, filler->stream);
        if (*comment != '\n')
            continue;
        fputs(may_start_line(comment + 1) ? "" : " ", filler->stream);
        filler->column = strcspn(comment + 1, "\n" PGN_COMMENT_BREAK) + 2;
    }
    fputc('}', filler->stream);
    return *comment ? comment + 1 : NULL;
}

/* Returns whether there was anything to write. */
static bool write_comment(line_filler *filler, const char *comment) {
    if (comment && filler->keeps_lines) {
        while (comment)
            comment = write_comment_with_its_lines(filler, comment);
        return true;
    }
    static const char spaces[] = " \t\r\n";
    const char *word = comment ? comment + strspn(comment, spaces) : "";
    bool is_first = true;
    for (; *word; is_first = false) {
        size_t length = strcspn(word, spaces);
        const char *next = word + length + strspn(word + length, spaces);
        bool is_last = *next == '\0';
        make_room(filler, length + is_first + is_last, is_first || may_start_line(word));
        fputs(is_first ? "{" : "", filler->stream);
        for (size_t i = 0; i < length; i++)
            fputc(word[i] == '}' ? ')' : word[i], filler->stream);
        fputs(is_last ? "}" : "", filler->stream);
        word = next;
    }
    return !is_first;
}

static void write_line(line_filler *filler, position pos, const pgn_variation *line) {
    write_comment(filler, line->comment);
    bool black_needs_number = true;
    for (int i = 0; i < line->ply_count; i++) {
        const pgn_ply *ply = &line->plies[i];
        char word[32];
        char san[MOVE_TEXT_BYTES];
        const char *move = ply->move == MOVE_NONE ? "--" : notation_san(&pos, ply->move, san);
        if (pos.side == WHITE || black_needs_number) {
            snprintf(word, sizeof word, "%u%s %s", pos.fullmove, pos.side == WHITE ? "." : "...",
                     move);
            move = word;
        }
        write_word(filler, move);
        for (int n = 0; n < PGN_MAX_NAGS && ply->nags[n]; n++) {
            snprintf(word, sizeof word, "$%d", ply->nags[n]);
            write_word(filler, word);
        }
        black_needs_number = write_comment(filler, ply->comment);
        for (const pgn_variation *other = ply->variations; other; other = other->next) {
            write_word(filler, "(");
            write_line(filler, pos, other);
            write_word(filler, ")");
            black_needs_number = true;
        }
        pgn_advance(&pos, ply->move);
    }
}

void pgn_write(FILE *stream, const pgn_game *game) {
    write_tags(stream, game);
    line_filler filler = {.stream = stream, .keeps_lines = game->is_whole};
    write_line(&filler, game->start,
               &(pgn_variation){game->comment, game->ply_count, game->plies, NULL});
    write_word(&filler, pgn_result_text(game->result));
    fputs("\n\n", stream);
}
