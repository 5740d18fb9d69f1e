#include "base/append_file.h"

#include <errno.h>
#include <fcntl.h>
#include <string.h>
#include <unistd.h>

status append_file_open(append_file *file, const char *path, error_message *error) {
    int descriptor = open(path, O_WRONLY | O_CREAT | O_APPEND | O_CLOEXEC, 0666);
    if (descriptor < 0)
        return error_set(error, STATUS_BAD_INPUT, "cannot write %s: %s", path, strerror(errno));
    *file = (append_file){path, descriptor};
    return STATUS_OK;
}

void append_file_close(append_file *file) {
    if (file->path) {
        close(file->descriptor);
        file->path = NULL;
    }
}

status append_file_write(append_file *file, const char *bytes, size_t length,
                         error_message *error) {
    off_t size_before = lseek(file->descriptor, 0, SEEK_END);
    size_t done = 0;
    while (done < length) {
        ssize_t written = write(file->descriptor, bytes + done, length - done);
        if (written < 0 && errno != EINTR)
            break;
        done += written > 0 ? (size_t)written : 0;
    }
    /* A pipe or a terminal has nothing to sync. */
    if (done == length && (fdatasync(file->descriptor) == 0 || errno == EINVAL))
        return STATUS_OK;
    error_set(error, STATUS_FAILED, "cannot write %s: %s", file->path, strerror(errno));
    if (done > 0 && size_before >= 0 && ftruncate(file->descriptor, size_before) != 0)
        error_prefix(error, STATUS_FAILED, "part of a record is left; ");
    return STATUS_FAILED;
}

size_t append_file_read_line(FILE *stream, char *line, size_t most) {
    size_t length = 0;
    for (int byte = 0; byte != '\n' && length < most && (byte = getc_unlocked(stream)) != EOF;)
        line[length++] = (char)byte;
    return length;
}
