#include "base/journal.h"

#include <assert.h>
#include <errno.h>
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/append_file.h"
#include "base/fingerprint.h"
#include "base/line_reader.h"
#include "base/output.h"
#include "base/text.h"

enum { CHECKSUM_BYTES = 10, HEADER_BYTES = 96 }; /* eight digits, a space and NUL */
enum { LINE_LIMIT_BYTES = 4 * LINE_MAX_BYTES };  /* twice what the longest game takes */

struct journal {
    append_file file;
};

static void format_checksum(const char *record, char text[CHECKSUM_BYTES]) {
    uint64_t fingerprint = fingerprint_add(FINGERPRINT_EMPTY, record, strlen(record));
    snprintf(text, CHECKSUM_BYTES, "%08" PRIx32 " ", (uint32_t)fingerprint);
}

/* The record in `line`, or NULL if its checksum is wrong. */
static char *checked_record(char *line) {
    if (strlen(line) < CHECKSUM_BYTES - 1)
        return NULL;
    char checksum[CHECKSUM_BYTES];
    char *record = line + CHECKSUM_BYTES - 1;
    format_checksum(record, checksum);
    return strncmp(line, checksum, CHECKSUM_BYTES - 1) == 0 ? record : NULL;
}

static status check_header(char *line, const journal_format *format, error_message *error) {
    const char *kind = text_next_word(&line);
    int64_t version = 0;
    if (!kind || strcmp(kind, format->kind) != 0 || !text_to_int(text_trim(line), &version) ||
        version < 1) {
        return error_set(error, STATUS_BAD_INPUT, "this is not a %s; name another file",
                         format->kind);
    }
    if (version > format->version) {
        return error_set(error, STATUS_BAD_INPUT,
                         "this journal has version %" PRId64
                         " and this program reads up to %d; use a newer one",
                         version, format->version);
    }
    return STATUS_OK;
}

/* Leaves the file ending in a whole line. */
static status replay_records(journal *log, FILE *stream, const journal_format *format,
                             error_message *message) {
    char *line = malloc(LINE_LIMIT_BYTES + 1);
    if (!line)
        return error_set(message, STATUS_FAILED, "out of memory");
    status result = STATUS_OK;
    size_t length = 0;
    for (long number = 2; result == STATUS_OK &&
                          (length = append_file_read_line(stream, line, LINE_LIMIT_BYTES)) > 0;
         number++) {
        bool is_whole = line[length - 1] == '\n';
        line[length] = '\0';
        char *text = text_trim(line);
        char *record = checked_record(text);
        if (!is_whole && length == LINE_LIMIT_BYTES) {
            result =
                error_set(message, STATUS_BAD_INPUT, "the line is longer than the limit of %d MiB",
                          LINE_LIMIT_BYTES >> 20);
        } else if (record) {
            result = format->replay(format->context, record, message);
            if (result == STATUS_OK && !is_whole)
                result = append_file_write(&log->file, "\n", 1, message);
        } else if (is_whole && *text) {
            result = error_set(message, STATUS_BAD_INPUT,
                               "the line is damaged; delete it to go on without that record");
        } else if (!is_whole) {
            bool is_cut = ftruncate(log->file.descriptor, ftello(stream) - (off_t)length) == 0;
            result = error_set(message, is_cut ? STATUS_OK : STATUS_FAILED,
                               "the last line was cut short, and %s removed",
                               is_cut ? "has been" : "cannot be");
        }
        if (*message->text)
            error_prefix(message, result, "%s:%ld: ", log->file.path, number);
    }
    free(line);
    if (result == STATUS_OK && ferror(stream))
        return error_set(message, STATUS_FAILED, "cannot read %s", log->file.path);
    return result;
}

static status replay_file(journal *log, const journal_format *format, error_message *message) {
    FILE *stream = fopen(log->file.path, "re");
    if (!stream) {
        return error_set(message, STATUS_BAD_INPUT, "cannot read %s: %s", log->file.path,
                         strerror(errno));
    }
    char header[HEADER_BYTES] = "";
    if (!fgets(header, sizeof header, stream) || !strchr(header, '\n'))
        header[0] = '\0';
    status result = check_header(header + text_mark_length(header), format, message);
    result = result == STATUS_OK ? replay_records(log, stream, format, message)
                                 : error_prefix(message, result, "%s: ", log->file.path);
    fclose(stream);
    return result;
}

static status claim_and_replay(journal *log, const journal_format *format, error_message *message) {
    const char *path = log->file.path;
    if (output_lock(log->file.descriptor, path, message) != STATUS_OK)
        return STATUS_BAD_INPUT;
    struct stat file;
    if (fstat(log->file.descriptor, &file) != 0 || !S_ISREG(file.st_mode)) {
        return error_set(message, STATUS_BAD_INPUT, "a journal is an ordinary file; %s is not",
                         path);
    }
    if (file.st_size > 0)
        return replay_file(log, format, message);
    char header[HEADER_BYTES];
    snprintf(header, sizeof header, "%s %d\n", format->kind, format->version);
    return append_file_write(&log->file, header, strlen(header), message);
}

status journal_open(const char *path, const journal_format *format, journal **opened,
                    error_message *message) {
    message->text[0] = '\0';
    journal *log = calloc(1, sizeof *log);
    if (!log)
        return error_set(message, STATUS_FAILED, "out of memory");
    status result = append_file_open(&log->file, path, message);
    if (result == STATUS_OK)
        result = claim_and_replay(log, format, message);
    if (result != STATUS_OK) {
        journal_close(log);
        return result;
    }
    *opened = log;
    return STATUS_OK;
}

void journal_close(journal *log) {
    if (log) {
        append_file_close(&log->file);
        free(log);
    }
}

status journal_append(journal *log, const char *record, error_message *error) {
    assert(!strchr(record, '\n'));
    char checksum[CHECKSUM_BYTES];
    format_checksum(record, checksum);
    char *line = NULL;
    int length = asprintf(&line, "%s%s\n", checksum, record);
    if (length < 0)
        return error_set(error, STATUS_FAILED, "out of memory");
    status result = append_file_write(&log->file, line, (size_t)length, error);
    free(line);
    return result;
}
