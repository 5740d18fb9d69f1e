/* Whole numbers in our binary files: low byte first, whatever the machine. */
#pragma once
#include <stddef.h>
#include <stdint.h>

/* Returns the place after them. */
static inline uint8_t *bytes_put(uint8_t *bytes, uint64_t value, size_t count) {
    for (size_t i = 0; i < count; i++)
        bytes[i] = (uint8_t)(value >> 8 * i);
    return bytes + count;
}

static inline uint64_t bytes_get(const uint8_t *bytes, size_t count) {
    uint64_t value = 0;
    for (size_t i = 0; i < count; i++)
        value |= (uint64_t)bytes[i] << 8 * i;
    return value;
}
