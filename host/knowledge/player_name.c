#include "knowledge/player_name.h"

#include <ctype.h>
#include <string.h>

#include "base/util.h"

enum { FIRST_ACCENTED = 0xC0 };

/* The plain letter of each character from U+00C0 to U+017F. */
static const char unaccented[] = "aaaaaaaceeeeiiiidnoooooxouuuuyts"
                                 "aaaaaaaceeeeiiiidnooooooouuuuyty"
                                 "aaaaaaccccccccddddeeeeeeeeeegggg"
                                 "gggghhhhiiiiiiiiiiiijjkkklllllll"
                                 "lllnnnnnnnnnoooooooorrrrrrssssss"
                                 "ssttttttuuuuuuuuuuuuwwyyyzzzzzzs";

/* Takes one character, or one byte of another script. Returns 0 for a gap between words. */
static char take_letter(const char **cursor) {
    const unsigned char *at = (const unsigned char *)*cursor;
    if ((at[0] & 0xE0) == 0xC0 && (at[1] & 0xC0) == 0x80) {
        int code = (at[0] & 0x1F) << 6 | (at[1] & 0x3F);
        if (code < FIRST_ACCENTED + (int)strlen(unaccented)) {
            *cursor += 2;
            return (char)(code < FIRST_ACCENTED ? 0 : unaccented[code - FIRST_ACCENTED]);
        }
    }
    ++*cursor;
    return (char)(*at >= 0x80 || isalnum(*at) ? tolower(*at) : 0);
}

player_name player_name_read(const char *text) {
    player_name name = {0};
    for (size_t length = 0; *text;) {
        if (*text == ',' && name.surname_words == 0)
            name.surname_words = name.word_count;
        char letter = take_letter(&text);
        if (!letter) {
            length = 0;
            continue;
        }
        if (length == 0 && name.word_count == NAME_WORDS_MAX)
            break;
        name.word_count += length == 0;
        if (length + 1 < NAME_WORD_BYTES)
            name.words[name.word_count - 1][length++] = letter;
    }
    return name;
}

/* One way to tell a name's surname from its given names. */
typedef struct {
    char surname[NAME_WORDS_MAX * NAME_WORD_BYTES]; /* its words run together */
    int given_count;
    const char (*given)[NAME_WORD_BYTES];
} reading;

static reading read_as(const player_name *name, int surname_words, bool surname_leads) {
    reading one = {.given_count = name->word_count - surname_words,
                   .given = name->words + (surname_leads ? surname_words : 0)};
    char *end = one.surname;
    for (int i = 0; i < surname_words; i++)
        end = stpcpy(end, name->words[i + (surname_leads ? 0 : one.given_count)]);
    return one;
}

static int list_readings(const player_name *name, reading readings[2 * NAME_WORDS_MAX]) {
    if (name->surname_words) {
        readings[0] = read_as(name, name->surname_words, true);
        return 1;
    }
    for (int i = 0; i < 2 * name->word_count; i++)
        readings[i] = read_as(name, 1 + i / 2, i % 2 == 0);
    return 2 * name->word_count;
}

/* Evens out how Cyrillic is transcribed: Garry and Gary, Mikhail and Mihail, Alexey and Aleksei. */
static void even_out(const char *word, char even[2 * NAME_WORD_BYTES]) {
    for (const char *at = word; *at; at++) {
        if (at[0] == at[1] || (at[0] == 'k' && at[1] == 'h' && at > word))
            continue;
        if (*at == 'x' && at > word)
            even = stpcpy(even, "ks");
        else
            *even++ = (char)(*at == 'y' && at > word ? 'i' : *at);
    }
    *even = '\0';
}

static bool readings_agree(const reading *one, const reading *other) {
    bool agree = strcmp(one->surname, other->surname) == 0;
    for (int i = 0; i < min_int(one->given_count, other->given_count) && agree; i++) {
        char a[2 * NAME_WORD_BYTES];
        char b[2 * NAME_WORD_BYTES];
        even_out(one->given[i], a);
        even_out(other->given[i], b);
        agree = strncmp(a, b, (size_t)min_int((int)strlen(a), (int)strlen(b))) == 0;
    }
    return agree;
}

bool player_name_matches(const player_name *one, const player_name *other) {
    reading ones[2 * NAME_WORDS_MAX];
    reading others[2 * NAME_WORDS_MAX];
    int other_count = list_readings(other, others);
    for (int i = list_readings(one, ones); i-- > 0;)
        for (int j = 0; j < other_count; j++)
            if (readings_agree(&ones[i], &others[j]))
                return true;
    return false;
}
