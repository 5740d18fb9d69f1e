/* Words and numbers in text that people typed. */
#pragma once
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/* Cuts the next white-space-separated word out of *cursor, in place. NULL when none is left. */
char *text_next_word(char **cursor);

/* Cuts white space off both ends, in place. */
char *text_trim(char *text);

/* True only if the whole of `text` is one decimal number that fits. */
bool text_to_int(const char *text, int64_t *value);
bool text_to_double(const char *text, double *value);

/* Where `word` is among `names`, in either letter case, or `count`. */
int text_index_of(const char *word, const char *const *names, int count);

/* Reads rising numbers with commas between, such as 1,2,4. Returns how many, or 0 if it cannot. */
int text_to_rising_ints(const char *text, int least, int most, int *values, int max_count);

/* Whether `text` is well-formed UTF-8. */
bool text_is_utf8(const char *text);

enum { TEXT_UTF8_GROWTH = 3 };

/* Reads `text` as Windows-1252, which includes Latin-1. `utf8` needs TEXT_UTF8_GROWTH times its
 * room. */
void text_to_utf8(const char *text, char *utf8);

/* How many bytes at the start of `text` are byte-order marks. */
size_t text_mark_length(const char *text);
