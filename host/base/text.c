#include "base/text.h"

#include <ctype.h>
#include <errno.h>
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
