#include "tune/label/file.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>
#include <zlib.h>

#include "base/bytes.h"

static const char MAGIC[] = "zaffre-labels\n";

enum {
    VERSION_AT = sizeof MAGIC - 1,
    TEACHER_AT = VERSION_AT + 2,
    HEADER_BYTES = TEACHER_AT + LABEL_TEACHER_BYTES,
    BLOCK_HEAD_BYTES = 12, /* length, labels, checksum */
};

static status fail_system(const label_file *file, const char *verb, status result,
                          error_message *error) {
    return error_set(error, result, "cannot %s %s: %s", verb, file->path, strerror(errno));
}

static status fail_damaged(const label_file *file, int64_t offset, error_message *error) {
    return error_set(error, STATUS_BAD_INPUT,
                     "%s is damaged at byte %lld; `truncate -s %lld` keeps what comes before",
                     file->path, (long long)offset, (long long)offset);
}

static bool read_at(const label_file *file, int64_t offset, void *bytes, size_t length) {
    return pread(fileno(file->stream), bytes, length, offset) == (ssize_t)length;
}

static status note_block(label_file *file, label_block_place place, error_message *error) {
    if ((file->block_count & (file->block_count - 1)) == 0) {
        void *more = reallocarray(file->blocks, 2 * (size_t)file->block_count + 1, sizeof place);
        if (!more)
            return error_set(error, STATUS_FAILED, "out of memory for the labels");
        file->blocks = more;
    }
    file->blocks[file->block_count++] = place;
    file->label_count += place.label_count;
    return STATUS_OK;
}

static status read_header(label_file *file, error_message *error) {
    uint8_t header[HEADER_BYTES];
    if (!read_at(file, 0, header, sizeof header) || memcmp(header, MAGIC, VERSION_AT) != 0)
        return error_set(error, STATUS_BAD_INPUT, "%s is not a file of labels", file->path);
    int version = (int)bytes_get(header + VERSION_AT, 2);
    if (version != LABEL_FILE_VERSION)
        return error_set(error, STATUS_BAD_INPUT,
                         "%s has labels of version %d, and this release reads only %d", file->path,
                         version, LABEL_FILE_VERSION);
    memcpy(file->teacher, header + TEACHER_AT, LABEL_TEACHER_BYTES - 1);
    return STATUS_OK;
}

/* Leaves in *end where the last whole block ends. */
static status list_blocks(label_file *file, int64_t *end, error_message *error) {
    struct stat facts;
    if (fstat(fileno(file->stream), &facts) != 0)
        return fail_system(file, "read", STATUS_BAD_INPUT, error);
    status result = read_header(file, error);
    uint8_t head[BLOCK_HEAD_BYTES];
    for (*end = HEADER_BYTES; result == STATUS_OK && read_at(file, *end, head, sizeof head);) {
        int64_t length = (int64_t)bytes_get(head, 4);
        uint32_t label_count = (uint32_t)bytes_get(head + 4, 4);
        if (length == 0 || length > LABEL_BLOCK_BYTES || label_count > length)
            return fail_damaged(file, *end, error);
        if (*end + BLOCK_HEAD_BYTES + length > facts.st_size)
            break;
        result = note_block(file, (label_block_place){*end, label_count}, error);
        *end += BLOCK_HEAD_BYTES + length;
    }
    return result;
}

static status open_stream(const char *path, const char *mode, label_file *file,
                          error_message *error) {
    *file = (label_file){.path = strdup(path)};
    if (!file->path)
        return error_set(error, STATUS_FAILED, "out of memory for the labels");
    file->stream = fopen(path, mode);
    return file->stream ? STATUS_OK : fail_system(file, "open", STATUS_BAD_INPUT, error);
}

status label_file_open(const char *path, label_file *file, error_message *error) {
    int64_t end;
    status result = open_stream(path, "re", file, error);
    return result == STATUS_OK ? list_blocks(file, &end, error) : result;
}

static status write_header(label_file *file, const char *teacher, error_message *error) {
    uint8_t header[HEADER_BYTES] = {0};
    memcpy(header, MAGIC, VERSION_AT);
    bytes_put(header + VERSION_AT, LABEL_FILE_VERSION, 2);
    snprintf((char *)header + TEACHER_AT, LABEL_TEACHER_BYTES, "%s", teacher);
    return fwrite(header, sizeof header, 1, file->stream) == 1 && fflush(file->stream) == 0
               ? STATUS_OK
               : fail_system(file, "write", STATUS_FAILED, error);
}

status label_file_extend(const char *path, const char *teacher, label_file *file,
                         error_message *error) {
    status result = open_stream(path, "a+e", file, error);
    if (result != STATUS_OK)
        return result;
    if (flock(fileno(file->stream), LOCK_EX | LOCK_NB) != 0)
        return error_set(error, STATUS_BAD_INPUT, "another run is writing %s", path);
    if (fseeko(file->stream, 0, SEEK_END) == 0 && ftello(file->stream) == 0)
        result = write_header(file, teacher, error);
    int64_t end = 0;
    if (result == STATUS_OK)
        result = list_blocks(file, &end, error);
    if (result != STATUS_OK)
        return result;
    if (strncmp(file->teacher, teacher, LABEL_TEACHER_BYTES - 1) != 0)
        return error_set(error, STATUS_BAD_INPUT,
                         "%s was labelled by %s, not by %s: give each teacher its own folder", path,
                         file->teacher, teacher);
    return ftruncate(fileno(file->stream), end) == 0 && fseeko(file->stream, end, SEEK_SET) == 0
               ? STATUS_OK
               : fail_system(file, "write", STATUS_FAILED, error);
}

void label_file_close(label_file *file) {
    if (file->stream)
        fclose(file->stream); /* each block was flushed and checked */
    free(file->blocks);
    free(file->path);
    *file = (label_file){0};
}

static uint32_t checksum(const label_block *block) {
    return (uint32_t)crc32(block->label_count, block->bytes, block->length);
}

status label_file_read(const label_file *file, int index, label_block *block,
                       error_message *error) {
    int64_t offset = file->blocks[index].offset;
    uint8_t head[BLOCK_HEAD_BYTES] = {0};
    bool has_head = read_at(file, offset, head, sizeof head);
    block->length = (uint32_t)bytes_get(head, 4);
    block->label_count = (uint32_t)bytes_get(head + 4, 4);
    return has_head && block->length <= LABEL_BLOCK_BYTES &&
                   read_at(file, offset + BLOCK_HEAD_BYTES, block->bytes, block->length) &&
                   checksum(block) == bytes_get(head + 8, 4)
               ? STATUS_OK
               : fail_damaged(file, offset, error);
}

status label_file_append(label_file *file, const label_block *block, error_message *error) {
    uint8_t head[BLOCK_HEAD_BYTES];
    bytes_put(bytes_put(bytes_put(head, block->length, 4), block->label_count, 4), checksum(block),
              4);
    label_block_place place = {ftello(file->stream), block->label_count};
    if (fwrite(head, sizeof head, 1, file->stream) != 1 ||
        fwrite(block->bytes, block->length, 1, file->stream) != 1 || fflush(file->stream) != 0)
        return fail_system(file, "write", STATUS_FAILED, error);
    return note_block(file, place, error);
}
