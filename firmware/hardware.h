/* The board as the firmware sees it. */
#pragma once
#include <stdbool.h>
#include <stdint.h>

enum {
#include "core/wire.inc"
    ,
#include "board/link.inc"
    ,
#include "registers.inc"
};

extern volatile uint32_t registers[]; /* placed by memory.ld */

static inline bool has_flag(uint32_t flag) {
    return (registers[REGISTER_FLAGS] & flag) != 0;
}

static inline uint32_t ticks_since(uint32_t start) {
    return registers[REGISTER_TICKS] - start;
}

static inline bool await_flag(uint32_t flag, uint32_t timeout_us) {
    for (uint32_t start = registers[REGISTER_TICKS]; !has_flag(flag);)
        if (ticks_since(start) > timeout_us * LINK_TICKS_PER_US)
            return false;
    return true;
}

#define FIELD(word, name) ((word) >> WIRE_##name##_AT % 32 & ((1U << WIRE_##name##_BITS) - 1))
#define PLACED(name, value) ((uint32_t)(value) << WIRE_##name##_AT % 32)

static inline uint32_t make_header(int type, int words, uint32_t tag) {
    return PLACED(TYPE, type) | PLACED(VERSION, WIRE_VERSION) | PLACED(LENGTH, words - 1) |
           PLACED(TAG, tag);
}
