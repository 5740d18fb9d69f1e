#include "search/numbers.h"

#include <stddef.h>
#include <strings.h>

#include "base/util.h"

const search_number search_number_table[SEARCH_NUMBER_COUNT] = {
#define NUMBER(field, ...) {__VA_ARGS__},
#include "search/numbers.def"
#undef NUMBER
};

static const size_t offsets[SEARCH_NUMBER_COUNT] = {
#define NUMBER(field, ...) offsetof(search_numbers, field),
#include "search/numbers.def"
#undef NUMBER
};

int search_number_find(const char *name) {
    for (int i = 0; i < SEARCH_NUMBER_COUNT; i++)
        if (strcasecmp(name, search_number_table[i].name) == 0)
            return i;
    return -1;
}

int search_number_get(const search_numbers *numbers, int index) {
    return *(const int *)((const char *)numbers + offsets[index]);
}

void search_number_set(search_numbers *numbers, int index, int value) {
    const search_number *row = &search_number_table[index];
    *(int *)((char *)numbers + offsets[index]) = clamp_int(value, row->min, row->max);
}
