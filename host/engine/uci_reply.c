#include "engine/uci_reply.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>

#include "base/text.h"
#include "chess/notation.h"

enum { COUNT_MAX = 9999 };
#define NODES_MAX (INT64_C(1) << 48)

typedef struct {
    const char *start;
    size_t length;
} word;

static bool is_blank(char letter) {
    return letter && (unsigned char)letter <= ' ';
}

/* Empty at the end of the line. It leaves the line as it is, and *cursor at the next word. */
static word next_word(const char **cursor) {
    const char *at = *cursor;
    while ((unsigned char)*at > ' ')
        at++;
    word found = {*cursor, (size_t)(at - *cursor)};
    while (is_blank(*at))
        at++;
    *cursor = at;
    return found;
}

static inline bool is(word found, const char *name) {
    return found.length == strlen(name) && memcmp(found.start, name, strlen(name)) == 0;
}

static int clamp_number(int64_t value, int limit) {
    int64_t at_most = value < limit ? value : limit;
    return (int)(at_most > -limit ? at_most : -limit);
}

int uci_mate_score(int64_t moves) {
    int clamped = clamp_number(moves, (SCORE_MATE - SCORE_MATE_MIN) / 2);
    return clamped > 0 ? SCORE_MATE - (2 * clamped - 1) : -SCORE_MATE - 2 * clamped;
}

/* Takes the next word only if it is a number. */
static bool take_number(const char **cursor, int64_t *value) {
    char *end;
    *value = strtoll(*cursor, &end, 10);
    if (end == *cursor || (unsigned char)*end > ' ')
        return false;
    next_word(cursor);
    return true;
}

static void read_info(const char *cursor, uci_info *info) {
    score_bound bound = BOUND_EXACT;
    int64_t value;
    for (word key; (key = next_word(&cursor)).length && !is(key, "string");) {
        if (is(key, "pv"))
            info->pv = cursor;
        else if (is(key, "depth") && take_number(&cursor, &value))
            info->depth = abs(clamp_number(value, COUNT_MAX));
        else if (is(key, "multipv") && take_number(&cursor, &value))
            info->line_number = value > 1 ? clamp_number(value, COUNT_MAX) : 1;
        else if (is(key, "nodes") && take_number(&cursor, &value))
            info->nodes = value >= 0 && value < NODES_MAX ? value : 0;
        else if (is(key, "cp") && take_number(&cursor, &value))
            info->score = clamp_number(value, SCORE_MATE_MIN - 1);
        else if (is(key, "mate") && take_number(&cursor, &value))
            info->score = uci_mate_score(value);
        else if (is(key, "lowerbound") || is(key, "upperbound"))
            bound = *key.start == 'l' ? BOUND_LOWER : BOUND_UPPER;
    }
    info->bound = info->score == SCORE_NONE ? BOUND_NONE : bound;
}

static void read_best_move(uci_reply *reply) {
    char *cursor = reply->text;
    text_next_word(&cursor); /* which ends the text after the move */
    const char *key = text_next_word(&cursor);
    const char *move = key && strcmp(key, "ponder") == 0 ? text_next_word(&cursor) : NULL;
    reply->ponder = move ? move : "";
}

static reply_kind read_kind(const char **cursor) {
    word first = next_word(cursor);
    const char *after_second = *cursor;
    word second = next_word(&after_second);
    if ((is(first, "info") && is(second, "string")) || (is(first, "id") && is(second, "name"))) {
        *cursor = after_second;
        return is(first, "id") ? REPLY_NAME : REPLY_STRING;
    }
    return is(first, "info")       ? REPLY_INFO
           : is(first, "bestmove") ? REPLY_BEST_MOVE
           : is(first, "readyok")  ? REPLY_READY_OK
           : is(first, "option")   ? REPLY_OPTION
           : is(first, "uciok")    ? REPLY_UCI_OK
                                   : REPLY_OTHER;
}

void uci_reply_read(char *line, uci_reply *reply) {
    line = text_trim(line + text_mark_length(line));
    const char *cursor = line;
    reply_kind kind = read_kind(&cursor);
    *reply = (uci_reply){kind, line + (cursor - line), "",
                         .info = {.line_number = 1, .score = SCORE_NONE, .pv = ""}};
    if (kind == REPLY_INFO)
        read_info(cursor, &reply->info);
    else if (kind == REPLY_BEST_MOVE)
        read_best_move(reply);
}

/* Coordinates only, but some engines write a promotion's letter as a capital. */
chess_move uci_read_move(const position *pos, const char *text) {
    char lower[MOVE_TEXT_BYTES] = "";
    for (int i = 0; i < MOVE_TEXT_BYTES - 1 && (unsigned char)text[i] > ' '; i++)
        lower[i] = (char)tolower((unsigned char)text[i]);
    return notation_parse_uci(pos, lower);
}
