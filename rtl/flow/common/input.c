#include "input.h"

#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>

void give_up(const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    vfprintf(stderr, format, arguments);
    va_end(arguments);
    fputc('\n', stderr);
    exit(1);
}

void *allocate(int count, size_t size) {
    void *memory = calloc((size_t)count + 1, size);
    if (!memory)
        give_up("out of memory");
    return memory;
}

void read_word(char word[WORD_BYTES]) {
    if (scanf("%63s", word) != 1)
        give_up("the design is cut short");
}

int read_number(void) {
    char word[WORD_BYTES];
    read_word(word);
    return (int)strtol(word, NULL, 10);
}
