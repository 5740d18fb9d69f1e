/* Arithmetic and compiler helpers too small for a file each. */
#pragma once
#include <stdint.h> /* also defines __GLIBC__ */

#define COUNT_OF(array) ((int)(sizeof(array) / sizeof((array)[0])))

/* For a body that is specialised by constant arguments. */
#define ALWAYS_INLINE static inline __attribute__((always_inline))

/* Compiles a hot function twice, for any x86-64 and for one with POPCNT, BMI and AVX2; the loader
 * picks. Only what is inlined into the function gains. WIDE_CLONES adds AVX-512, for long loops. */
#if defined(__x86_64__) && defined(__GLIBC__) && !defined(__clang__) && __GNUC__ >= 12 &&          \
    !defined(__SANITIZE_ADDRESS__)
#define CPU_CLONES __attribute__((target_clones("arch=x86-64-v3", "default")))
#define WIDE_CLONES __attribute__((target_clones("arch=x86-64-v4", "arch=x86-64-v3", "default")))
#else
#define CPU_CLONES
#define WIDE_CLONES
#endif

/* Starts to fetch a cache line. Without the empty statement, GCC finds that a function that only
 * prefetches has no effect, and drops the calls to it. */
static inline void prefetch(const void *address) {
    __builtin_prefetch(address);
    __asm__ volatile("");
}

static inline int min_int(int a, int b) {
    return a < b ? a : b;
}

static inline int max_int(int a, int b) {
    return a > b ? a : b;
}

static inline int clamp_int(int value, int low, int high) {
    return min_int(max_int(value, low), high);
}
