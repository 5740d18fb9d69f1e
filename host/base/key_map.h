/* Records of one size, found by a 64-bit key that is already well mixed. */
#pragma once
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/* Set record_bytes and leave the rest zero. A record is a struct that starts with its uint64_t key.
 */
typedef struct {
    size_t record_bytes;
    size_t count;
    void *records; /* in the order of their making */
    size_t capacity;
    uint32_t *places;
} key_map;

/* Hides the wait for memory, if called well before the key is looked up. */
void key_map_prefetch(const key_map *map, uint64_t key);

/* The record with this key, made and zeroed if need be, or NULL when memory runs out. It may move
 * when another is made. */
void *key_map_take(key_map *map, uint64_t key);

void *key_map_find(const key_map *map, uint64_t key); /* or NULL */

void key_map_free(key_map *map);
