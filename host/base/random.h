/* A small seeded generator (SplitMix64): the same numbers on every machine. Not for secrets. */
#pragma once
#include <stdint.h>

typedef struct {
    uint64_t state; /* any value is a good seed */
} rng;

static inline uint64_t rng_next(rng *random) {
    uint64_t bits = random->state += 0x9E3779B97F4A7C15U;
    bits = (bits ^ (bits >> 30)) * 0xBF58476D1CE4E5B9U;
    bits = (bits ^ (bits >> 27)) * 0x94D049BB133111EBU;
    return bits ^ (bits >> 31);
}

/* From 0 to bound - 1. */
static inline int rng_below(rng *random, int bound) {
    return (int)(((rng_next(random) >> 32) * (uint64_t)bound) >> 32);
}

/* From low to high, both included. */
static inline int rng_between(rng *random, int low, int high) {
    return low + rng_below(random, high - low + 1);
}
