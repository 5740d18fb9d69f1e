/* The search's numbers, which numbers.def lists. Options, tuners and the manual all read that. */
#pragma once

/* Reductions are summed in these fractions of a ply. */
enum { PLY = 128 };

typedef struct {
#define NUMBER(field, ...) int field;
#include "search/numbers.def"
#undef NUMBER
} search_numbers;

enum { SEARCH_NUMBER_COUNT = sizeof(search_numbers) / sizeof(int), SEARCH_NUMBERS_LISTED = 10 };

typedef struct {
    const char *name;
    int usual, min, max, step;
    const char *meaning;
} search_number;

/* In the order of the fields. */
extern const search_number search_number_table[SEARCH_NUMBER_COUNT];

/* Ignores case. -1 if there is none. */
int search_number_find(const char *name);

int search_number_get(const search_numbers *numbers, int index);
void search_number_set(search_numbers *numbers, int index, int value); /* keeps it in range */
