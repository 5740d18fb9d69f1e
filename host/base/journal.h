/* A file of records that survives a kill or a power cut: a line "KIND VERSION", then one line for
 * each record, with its checksum. It knows nothing of what the records mean. */
#pragma once
#include "base/error.h"

typedef struct journal journal;

typedef struct {
    const char *kind;
    int version;
    /* Given each record already there, which it may change. A failure stops the opening. */
    status (*replay)(void *context, char *record, error_message *error);
    void *context;
} journal_format;

/* Creates or replays the file, and locks it. A last line that was cut short is removed: then the
 * result is STATUS_OK and `message` holds a note, where otherwise it is empty. A file of another
 * kind or a newer version, a damaged one or one in use is STATUS_BAD_INPUT, and is left alone. */
status journal_open(const char *path, const journal_format *format, journal **opened,
                    error_message *message);
void journal_close(journal *log); /* takes NULL */

/* `record` is one line with no white space at its end. Returns once it is on the disk. */
status journal_append(journal *log, const char *record, error_message *error);
