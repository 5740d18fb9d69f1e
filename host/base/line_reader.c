#include "base/line_reader.h"

#include <errno.h>
#include <fcntl.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/text.h"

enum { BLOCK_BYTES = 1 << 16, UTF8_MAX_BYTES = 4 };

typedef enum { ENCODING_UNKNOWN, ENCODING_BYTES, ENCODING_UTF16_LE, ENCODING_UTF16_BE } encoding;

struct line_reader {
    int descriptor;
    char *path;
    long number;
    encoding encoding;
    bool after_carriage_return;
    bool ended;
    int read_error;
    size_t next, filled;
    unsigned char block[BLOCK_BYTES];
    char line[LINE_MAX_BYTES + UTF8_MAX_BYTES + 1];
};

status line_reader_open(const char *path, line_reader **reader, error_message *error) {
    int descriptor = strcmp(path, "-") == 0 ? fcntl(STDIN_FILENO, F_DUPFD_CLOEXEC, 0)
                                            : open(path, O_RDONLY | O_CLOEXEC);
    if (descriptor < 0)
        return error_set(error, STATUS_BAD_INPUT, "cannot read %s: %s", path, strerror(errno));
    struct stat facts;
    if (fstat(descriptor, &facts) == 0 && S_ISDIR(facts.st_mode)) {
        close(descriptor);
        return error_set(error, STATUS_BAD_INPUT, "cannot read %s: it is a folder", path);
    }
    line_reader *opened = calloc(1, sizeof *opened);
    char *name = strdup(path);
    if (!opened || !name) {
        free(opened);
        free(name);
        close(descriptor);
        return error_set(error, STATUS_FAILED, "out of memory reading %s", path);
    }
    opened->descriptor = descriptor;
    opened->path = name;
    *reader = opened;
    return STATUS_OK;
}

void line_reader_close(line_reader *reader) {
    if (!reader)
        return;
    close(reader->descriptor);
    free(reader->path);
    free(reader);
}

/* Adds to the block whatever the file has ready. False at its end. */
static bool read_more(line_reader *reader) {
    if (reader->next == reader->filled)
        reader->next = reader->filled = 0;
    while (!reader->ended) {
        ssize_t count =
            read(reader->descriptor, reader->block + reader->filled, BLOCK_BYTES - reader->filled);
        if (count > 0) {
            reader->filled += (size_t)count;
            return true;
        }
        if (count == 0 || errno != EINTR) {
            reader->read_error = count < 0 ? errno : 0;
            reader->ended = true;
        }
    }
    return false;
}

static void detect_encoding(line_reader *reader) {
    const unsigned char *start = reader->block;
    reader->encoding = ENCODING_BYTES;
    if (!read_more(reader) || start[0] < 0xFE || (reader->filled < 2 && !read_more(reader)))
        return;
    if (start[0] == 0xFF && start[1] == 0xFE)
        reader->encoding = ENCODING_UTF16_LE;
    if (start[0] == 0xFE && start[1] == 0xFF)
        reader->encoding = ENCODING_UTF16_BE;
}

static inline int next_byte(line_reader *reader) {
    return reader->next < reader->filled || read_more(reader) ? reader->block[reader->next++] : EOF;
}

static int next_utf16_unit(line_reader *reader) {
    int first = next_byte(reader);
    int second = next_byte(reader);
    if (first == EOF || second == EOF)
        return EOF;
    return reader->encoding == ENCODING_UTF16_LE ? second << 8 | first : first << 8 | second;
}

static int next_utf16_character(line_reader *reader) {
    int unit = next_utf16_unit(reader);
    if (unit < 0xD800 || unit > 0xDBFF)
        return unit;
    int low = next_utf16_unit(reader);
    return low >= 0xDC00 && low <= 0xDFFF ? 0x10000 + ((unit & 0x3FF) << 10) + (low & 0x3FF) : low;
}

static size_t put_utf8(char *out, int character) {
    size_t length = character < 0x800 ? 2 : character < 0x10000 ? 3 : 4;
    for (size_t i = length - 1; i > 0; i--, character >>= 6)
        out[i] = (char)(0x80 | (character & 0x3F));
    out[0] = (char)((0xF00 >> length) | character);
    return length;
}

static status refuse(line_reader *reader, const char *cause, error_message *error) {
    reader->ended = true;
    reader->read_error = 0;
    reader->next = reader->filled;
    return error_set(error, STATUS_BAD_INPUT, "%s:%ld: %s", reader->path, ++reader->number, cause);
}

/* A short cut: copies what is at hand, up to the first byte that may need a closer look. */
static size_t take_plain_bytes(line_reader *reader, size_t length) {
    const unsigned char *start = reader->block + reader->next;
    size_t count = 0;
    while (reader->next + count < reader->filled && length + count < LINE_MAX_BYTES &&
           start[count] > '\r')
        count++;
    memcpy(reader->line + length, start, count);
    reader->next += count;
    return count;
}

status line_reader_next(line_reader *reader, char **line, error_message *error) {
    if (reader->encoding == ENCODING_UNKNOWN)
        detect_encoding(reader);
    bool wide = reader->encoding != ENCODING_BYTES;
    size_t length = 0;
    int character;
    for (;;) {
        if (!wide && !reader->after_carriage_return)
            length += take_plain_bytes(reader, length);
        character = wide ? next_utf16_character(reader) : next_byte(reader);
        bool second_half_of_crlf = reader->after_carriage_return && character == '\n';
        reader->after_carriage_return = character == '\r';
        if (second_half_of_crlf)
            continue;
        if (character == EOF || character == '\n' || character == '\r')
            break;
        if (character == 0)
            return refuse(reader, "a NUL byte; this is not a text file", error);
        if (wide && character >= 0x80)
            length += put_utf8(reader->line + length, character);
        else
            reader->line[length++] = (char)character;
        if (length > LINE_MAX_BYTES)
            return refuse(reader, "the line is longer than the limit of 1 MiB", error);
    }
    if (reader->read_error)
        return refuse(reader, strerror(reader->read_error), error);
    if (character == EOF && length == 0)
        return STATUS_END;
    /* DOS editors end a file with Ctrl-Z. */
    if (character == EOF && reader->line[length - 1] == 0x1A)
        length--;
    reader->line[length] = '\0';
    reader->number++;
    /* Files joined end to end have a byte-order mark at the start of any line. */
    *line = reader->line + text_mark_length(reader->line);
    return STATUS_OK;
}

long line_reader_number(const line_reader *reader) {
    return reader->number;
}

const char *line_reader_path(const line_reader *reader) {
    return reader->path;
}
