#include "board/framing.h"

#include <libdeflate.h>
#include <string.h>

/* Words go on the link as they lie in memory. */
_Static_assert(__BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__, "the lowest byte is first");

enum { WORD_BYTES = 4 };

/* zlib takes such short frames a byte at a time, which would cost a search 2% of its time. */
static uint32_t crc_of(const uint32_t *words, size_t length) {
    return libdeflate_crc32(0, words, length);
}

size_t link_encode(const uint32_t *words, int count, uint8_t *bytes) {
    uint8_t plain[WORD_BYTES * (WIRE_FRAME_WORDS_MAX + 1)];
    size_t length = WORD_BYTES * (size_t)count;
    uint32_t crc = crc_of(words, length);
    memcpy(plain, words, length);
    memcpy(plain + length, &crc, WORD_BYTES);
    const uint8_t *byte = plain, *end = plain + length + WORD_BYTES;
    uint8_t *out = bytes;
    for (; byte < end; byte++) {
        if (*byte == LINK_END || *byte == LINK_ESCAPE) {
            *out++ = LINK_ESCAPE;
            *out++ = *byte == LINK_END ? LINK_ESCAPED_END : LINK_ESCAPED_ESCAPE;
        } else {
            *out++ = *byte;
        }
    }
    *out++ = LINK_END;
    return (size_t)(out - bytes);
}

/* Bytes past the longest frame are only counted. */
static void keep(link_reader *reader, const uint8_t *bytes, size_t length) {
    if (reader->length + length <= sizeof reader->words)
        memcpy((uint8_t *)reader->words + reader->length, bytes, length);
    reader->length += length;
}

static void unescape(link_reader *reader, const uint8_t *at, const uint8_t *end) {
    while (at < end) {
        if (reader->is_escaped && *at != LINK_ESCAPE)
            keep(reader, &(uint8_t){*at++ == LINK_ESCAPED_END ? LINK_END : LINK_ESCAPE}, 1);
        const uint8_t *escape = memchr(at, LINK_ESCAPE, (size_t)(end - at));
        keep(reader, at, (size_t)((escape ? escape : end) - at));
        reader->is_escaped = escape != NULL;
        at = escape ? escape + 1 : end;
    }
}

static bool is_sound(const uint32_t *words, size_t length) {
    size_t count = length / WORD_BYTES - 1;
    return length % WORD_BYTES == 0 && count >= 1 && count <= WIRE_FRAME_WORDS_MAX &&
           (size_t)wire_read_header(words[0]).words == count &&
           words[count] == crc_of(words, length - WORD_BYTES);
}

link_event link_reader_take(link_reader *reader, const uint8_t **bytes, const uint8_t *end) {
    const uint8_t *frame_end = memchr(*bytes, LINK_END, (size_t)(end - *bytes));
    unescape(reader, *bytes, frame_end ? frame_end : end);
    *bytes = frame_end ? frame_end + 1 : end;
    if (!frame_end)
        return LINK_NEED_MORE;
    size_t length = reader->length;
    reader->length = 0;
    reader->is_escaped = false;
    return !length                           ? LINK_NEED_MORE
           : is_sound(reader->words, length) ? LINK_FRAME_READY
                                             : LINK_FRAME_CORRUPT;
}
