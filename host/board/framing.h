/* The frames between host and board, as bytes. docs/protocol.md describes them. */
#pragma once
#include <stddef.h>

#include "core/wire.h"

enum {
#include "board/link.inc"
};

enum {
    LINK_OVERHEAD_BYTES = 5, /* the CRC and the end byte */
    LINK_FRAME_BYTES_MAX = 2 * 4 * (WIRE_FRAME_WORDS_MAX + 1) + 1,
};

/* Returns how many bytes it wrote, at most LINK_FRAME_BYTES_MAX. */
size_t link_encode(const uint32_t *words, int count, uint8_t *bytes);

/* Splits a board's bytes into checked frames. Starts zeroed. */
typedef struct {
    uint32_t words[WIRE_FRAME_WORDS_MAX + 1]; /* of a ready frame, until more is taken */
    size_t length;
    bool is_escaped;
} link_reader;

typedef enum { LINK_NEED_MORE, LINK_FRAME_READY, LINK_FRAME_CORRUPT } link_event;

/* Moves `*bytes` past the next end of a frame, or to `end`. A ready frame has as many words as its
 * header says. */
link_event link_reader_take(link_reader *reader, const uint8_t **bytes, const uint8_t *end);
