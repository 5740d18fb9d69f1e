#include "chess/pgn_text.h"

#include <string.h>

#include "base/util.h"
#include "chess/pgn.h"

size_t pgn_text_plain_form(const char *text, const char **plain) {
    static const struct {
        const char *sign, *plain;
    } forms[] = {
        {"\u00A0", " "}, {"\u202F", " "}, {"\u2009", " "}, {"\u200B", " "}, {"\uFEFF", " "},
        {"\u2010", "-"}, {"\u2011", "-"}, {"\u2013", "-"}, {"\u2014", "-"}, {"\u2212", "-"},
        {"“", "\""},     {"”", "\""},     {"„", "\""},     {"½", "1/2"},    {"…", "."},
        {"×", "x"},      {"†", "+"},      {"‡", "#"},      {"♔", "K"},      {"♕", "Q"},
        {"♖", "R"},      {"♗", "B"},      {"♘", "N"},      {"♙", ""},       {"♚", "K"},
        {"♛", "Q"},      {"♜", "R"},      {"♝", "B"},      {"♞", "N"},      {"♟", ""},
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
