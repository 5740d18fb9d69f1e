/* For the placer and the router, which are steps of the build with nothing to save: a failure ends
 * the program. */
#pragma once
#include <stddef.h>

_Noreturn void give_up(const char *format, ...) __attribute__((format(printf, 1, 2)));

/* Zeroed. */
void *allocate(int count, size_t size);

enum { WORD_BYTES = 64 };

/* The next on standard input. */
int read_number(void);
void read_word(char word[WORD_BYTES]);
