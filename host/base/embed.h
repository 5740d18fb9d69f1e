/* Compiles a file into the program, as an array with a NUL after it. The build defines `path`, and
 * rebuilds the source when the file changes. */
#pragma once
#include <stddef.h>
#include <stdint.h>

#define EMBED(name, path)                                                                          \
    __asm__(".pushsection .rodata\n.global " #name ", " #name "_end\n.hidden " #name ", " #name    \
            "_end\n" #name ": .incbin \"" path "\"\n" #name "_end: .byte 0\n.popsection");         \
    extern const uint8_t name[], name##_end[] /* NOLINT(bugprone-macro-parentheses) */

#define EMBEDDED_BYTES(name) ((size_t)((uintptr_t)name##_end - (uintptr_t)(name)))
