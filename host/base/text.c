#include "base/text.h"

#include <ctype.h>
#include <errno.h>
#include <jansson.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

static char *skip_space(char *text) {
    while (isspace((unsigned char)*text))
        text++;
    return text;
}

char *text_next_word(char **cursor) {
    char *word = skip_space(*cursor);
    char *end = word;
    while (*end && !isspace((unsigned char)*end))
        end++;
    *cursor = *end ? end + 1 : end;
    *end = '\0';
    return *word ? word : NULL;
}

char *text_trim(char *text) {
    text = skip_space(text);
    size_t length = strlen(text);
    while (length > 0 && isspace((unsigned char)text[length - 1]))
        length--;
    text[length] = '\0';
    return text;
}

bool text_to_int(const char *text, int64_t *value) {
    char *end;
    errno = 0;
    long long number = strtoll(text, &end, 10);
    if (errno || end == text || *end)
        return false;
    *value = number;
    return true;
}

bool text_to_double(const char *text, double *value) {
    char *end;
    double number = strtod(text, &end);
    if (end == text || *end || !isfinite(number) || strpbrk(text, "xX"))
        return false;
    *value = number;
    return true;
}

int text_index_of(const char *word, const char *const *names, int count) {
    int index = 0;
    while (index < count && strcasecmp(word, names[index]) != 0)
        index++;
    return index;
}

int text_to_rising_ints(const char *text, int least, int most, int *values, int max_count) {
    for (int count = 0; count < max_count;) {
        char *end;
        long value = strtol(text, &end, 10);
        if (end == text || value < least || value > most || (*end && *end != ','))
            break;
        values[count++] = (int)value;
        if (!*end)
            return count;
        least = (int)value + 1;
        text = end + 1;
    }
    return 0;
}

bool text_is_utf8(const char *text) {
    while (*text && (unsigned char)*text < 0x80)
        text++;
    if (!*text)
        return true;
    json_t *checked = json_string(text);
    bool is_utf8 = checked != NULL;
    json_decref(checked);
    return is_utf8;
}

void text_to_utf8(const char *text, char *utf8) {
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

size_t text_mark_length(const char *text) {
    static const char mark[] = "\uFEFF";
    size_t length = 0;
    while (strncmp(text + length, mark, strlen(mark)) == 0)
        length += strlen(mark);
    return length;
}
