#include "board/framing.h"

#include <zlib.h>

static void put_word(uint8_t *bytes, uint32_t word) {
    for (int i = 0; i < 4; i++)
        bytes[i] = (uint8_t)(word >> 8 * i);
}

size_t link_encode(const uint32_t *words, int count, uint8_t *bytes) {
    uint8_t plain[4 * (WIRE_FRAME_WORDS_MAX + 1)] = {0};
    size_t length = 4 * (size_t)count;
    for (size_t at = 0; at < length; at += 4)
        put_word(plain + at, words[at / 4]);
    put_word(plain + length, (uint32_t)crc32_z(0, plain, length));
    uint8_t *out = bytes;
    for (const uint8_t *byte = plain; byte < plain + length + 4; byte++) {
        if (*byte == LINK_END || *byte == LINK_ESCAPE)
            *out++ = LINK_ESCAPE;
        *out++ = *byte == LINK_END      ? LINK_ESCAPED_END
                 : *byte == LINK_ESCAPE ? LINK_ESCAPED_ESCAPE
                                        : *byte;
    }
    *out++ = LINK_END;
    return (size_t)(out - bytes);
}

static bool unpack(link_reader *reader, size_t length) {
    if (length % 4 || length < 8 || length > sizeof reader->bytes)
        return false;
    for (size_t at = 0; at < length; at++)
        reader->words[at / 4] = reader->words[at / 4] >> 8 | (uint32_t)reader->bytes[at] << 24;
    return (size_t)wire_read_header(reader->words[0]).words == length / 4 - 1 &&
           reader->words[length / 4 - 1] == crc32_z(0, reader->bytes, length - 4);
}

link_event link_reader_push(link_reader *reader, uint8_t byte) {
    bool is_escaped = reader->is_escaped;
    reader->is_escaped = byte == LINK_ESCAPE;
    if (byte == LINK_END) {
        size_t length = reader->length;
        reader->length = 0;
        return !length                  ? LINK_NEED_MORE
               : unpack(reader, length) ? LINK_FRAME_READY
                                        : LINK_FRAME_CORRUPT;
    }
    if (byte != LINK_ESCAPE && reader->length++ < sizeof reader->bytes)
        reader->bytes[reader->length - 1] = !is_escaped                ? byte
                                            : byte == LINK_ESCAPED_END ? LINK_END
                                                                       : LINK_ESCAPE;
    return LINK_NEED_MORE;
}
