/* FNV-1a, to notice that text has changed by accident. Not for secrets or against forgery. */
#pragma once
#include <stddef.h>
#include <stdint.h>

#define FINGERPRINT_EMPTY UINT64_C(0xCBF29CE484222325)

static inline uint64_t fingerprint_add(uint64_t fingerprint, const char *text, size_t length) {
    for (size_t i = 0; i < length; i++)
        fingerprint = (fingerprint ^ (unsigned char)text[i]) * UINT64_C(0x100000001B3);
    return fingerprint;
}
