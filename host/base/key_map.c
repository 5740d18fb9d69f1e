#include "base/key_map.h"

#include <stdlib.h>
#include <string.h>

#include "base/util.h"

enum { FIRST_CAPACITY = 1024 };

static uint64_t *record_at(const key_map *map, size_t index) {
    return (uint64_t *)((char *)map->records + index * map->record_bytes);
}

/* There are twice as many places as records. A place holds a record's number from 1, or 0. */
static uint32_t *place_for(const key_map *map, uint64_t key) {
    size_t mask = 2 * map->capacity - 1;
    size_t at = key & mask;
    while (map->places[at] && *record_at(map, map->places[at] - 1) != key)
        at = (at + 1) & mask;
    return &map->places[at];
}

void key_map_prefetch(const key_map *map, uint64_t key) {
    if (map->capacity)
        prefetch(&map->places[key & (2 * map->capacity - 1)]);
}

static bool grow(key_map *map) {
    size_t capacity = map->capacity ? 2 * map->capacity : FIRST_CAPACITY;
    uint32_t *places = capacity <= INT32_MAX ? calloc(2 * capacity, sizeof *places) : NULL;
    void *records = places ? realloc(map->records, capacity * map->record_bytes) : NULL;
    if (!records) {
        free(places);
        return false;
    }
    free(map->places);
    map->places = places;
    map->records = records;
    map->capacity = capacity;
    for (size_t i = 0; i < map->count; i++) {
        size_t at = *record_at(map, i) & (2 * capacity - 1);
        while (places[at]) /* the keys all differ, so none needs comparing */
            at = (at + 1) & (2 * capacity - 1);
        places[at] = (uint32_t)i + 1;
    }
    return true;
}

void *key_map_take(key_map *map, uint64_t key) {
    if (map->count == map->capacity && !grow(map))
        return NULL;
    uint32_t *place = place_for(map, key);
    if (!*place) {
        *(uint64_t *)memset(record_at(map, map->count), 0, map->record_bytes) = key;
        *place = (uint32_t)++map->count;
    }
    return record_at(map, *place - 1);
}

void *key_map_find(const key_map *map, uint64_t key) {
    uint32_t number = map->capacity ? *place_for(map, key) : 0;
    return number ? record_at(map, number - 1) : NULL;
}

void key_map_free(key_map *map) {
    free(map->records);
    free(map->places);
    *map = (key_map){.record_bytes = map->record_bytes};
}
