#include "chess/pgn_text.h"

#include <stdint.h>
#include <string.h>

#include "base/util.h"
#include "chess/pgn.h"

bool pgn_text_is_utf8(const char *text) {
    for (const unsigned char *at = (const unsigned char *)text; *at;) {
        unsigned lead = *at++;
        if (lead < 0x80)
            continue;
        if (lead < 0xC2 || lead > 0xF4)
            return false;
        for (int more = 1 + (lead >= 0xE0) + (lead >= 0xF0); more > 0; more--)
            if ((*at++ & 0xC0) != 0x80)
                return false;
    }
    return true;
}

void pgn_text_to_utf8(const char *text, char *utf8) {
    static const uint16_t from_0x80[32] = {
        0x20AC, 0xFFFD, 0x201A, 0x0192, 0x201E, 0x2026, 0x2020, 0x2021, 0x02C6, 0x2030, 0x0160,
        0x2039, 0x0152, 0xFFFD, 0x017D, 0xFFFD, 0xFFFD, 0x2018, 0x2019, 0x201C, 0x201D, 0x2022,
        0x2013, 0x2014, 0x02DC, 0x2122, 0x0161, 0x203A, 0x0153, 0xFFFD, 0x017E, 0x0178,
    };
    for (const unsigned char *at = (const unsigned char *)text; *at; at++) {
        unsigned code = *at >= 0x80 && *at < 0xA0 ? from_0x80[*at - 0x80] : *at;
        if (code < 0x80) {
            *utf8++ = (char)code;
            continue;
        }
        if (code < 0x800) {
            *utf8++ = (char)(0xC0 | code >> 6);
        } else {
            *utf8++ = (char)(0xE0 | code >> 12);
            *utf8++ = (char)(0x80 | (code >> 6 & 0x3F));
        }
        *utf8++ = (char)(0x80 | (code & 0x3F));
    }
    *utf8 = '\0';
}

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
