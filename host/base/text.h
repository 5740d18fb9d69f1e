/* Words and numbers in text that people typed. */
#pragma once
#include <stdbool.h>
#include <stdint.h>

/* Cuts the next white-space-separated word out of *cursor, in place. NULL when none is left. */
char *text_next_word(char **cursor);

/* Cuts white space off both ends, in place. */
char *text_trim(char *text);

/* True only if the whole of `text` is one decimal number that fits. */
bool text_to_int(const char *text, int64_t *value);
bool text_to_double(const char *text, double *value);
