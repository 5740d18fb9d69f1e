#include "chess/pgn_text.h"

#include <string.h>

#include "base/text.h"
#include "base/util.h"
#include "chess/pgn.h"

size_t pgn_text_plain_form(const char *text, const char **plain) {
    static const struct {
        const char *sign, *plain;
    } forms[] = {
        {"\u00A0", " "}, {"\u202F", " "}, {"\u2009", " "}, {"\u200B", " "}, {"\uFEFF", " "},
        {"\u2002", " "}, {"\u2003", " "}, {"\u2007", " "}, {"\u3000", " "}, {"\u2012", "-"},
        {"\u2015", "-"}, {"\u2010", "-"}, {"\u2011", "-"}, {"\u2013", "-"}, {"\u2014", "-"},
        {"\u2212", "-"}, {"“", "\""},     {"”", "\""},     {"„", "\""},     {"½", "1/2"},
        {"…", "."},      {"×", "x"},      {"†", "+"},      {"‡", "#"},      {"♔", "K"},
        {"♕", "Q"},      {"♖", "R"},      {"♗", "B"},      {"♘", "N"},      {"♙", ""},
        {"♚", "K"},      {"♛", "Q"},      {"♜", "R"},      {"♝", "B"},      {"♞", "N"},
        {"♟", ""},
    };
    if ((unsigned char)*text < 0x80)
        return 0;
    for (int i = 0; i < COUNT_OF(forms); i++) {
        size_t length = strlen(forms[i].sign);
        if (strncmp(text, forms[i].sign, length) == 0) {
            *plain = forms[i].plain;
            return length;
        }
    }
    return 0;
}

void pgn_text_tidy(char *text) {
    bool is_utf8 = text_is_utf8(text);
    bool is_quoted = false;
    char *to = text;
    while (*text) {
        char widened[TEXT_UTF8_GROWTH + 1];
        if (!is_utf8)
            text_to_utf8((char[]){*text, '\0'}, widened);
        const char *plain = "";
        size_t length = is_quoted ? 0 : pgn_text_plain_form(is_utf8 ? text : widened, &plain);
        is_quoted ^= *text == '"';
        if (*plain && strchr(" -\"", *plain)) {
            *to++ = *plain;
            text += is_utf8 ? length : 1;
        } else {
            *to++ = *text++;
        }
    }
    *to = '\0';
}

char *pgn_text_skip_space(char *text) {
    for (;;) {
        while (*text && (unsigned char)*text <= ' ')
            text++;
        const char *plain = "";
        size_t length = pgn_text_plain_form(text, &plain);
        if (*plain != ' ')
            return text;
        text += length;
    }
}

int pgn_text_nag(const char *word) {
    static const struct {
        const char *sign;
        int nag;
    } signs[] = {
        {"!", NAG_GOOD},
        {"?", NAG_MISTAKE},
        {"!!", NAG_BRILLIANT},
        {"??", NAG_BLUNDER},
        {"!?", NAG_INTERESTING},
        {"?!", NAG_DUBIOUS},
        {"!!!", NAG_BRILLIANT},
        {"???", NAG_BLUNDER},
        {"□", 7},
        {"=", 10},
        {"∞", 13},
        {"+=", 14},
        {"+/=", 14},
        {"⩲", 14},
        {"=+", 15},
        {"=/+", 15},
        {"⩱", 15},
        {"+/-", 16},
        {"±", 16},
        {"-/+", 17},
        {"∓", 17},
        {"+-", 18},
        {"-+", 19},
        {"N", 146},
        {"e.p.", 0},
        {"e.p", 0},
        {"ep", 0},
        {"+", 0},
        {"++", 0},
        {"#", 0},
    };
    for (int i = 0; i < COUNT_OF(signs); i++)
        if (strcmp(word, signs[i].sign) == 0)
            return signs[i].nag;
    return -1;
}
