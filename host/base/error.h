/* How failures travel: a status for the caller to act on, and a message for a person. */
#pragma once

typedef enum {
    STATUS_OK,
    STATUS_END,       /* a reader has no more records; not a failure */
    STATUS_BAD_INPUT, /* the user can mend it */
    STATUS_FAILED,    /* the system refused, or a check failed */
} status;

typedef struct {
    char text[512];
} error_message;

/* Writes the message and returns `result`, so that a caller can `return error_set(...)`.
 * `error` may be NULL. */
status error_set(error_message *error, status result, const char *format, ...)
    __attribute__((format(printf, 3, 4)));

/* Adds a clause after those already there. If all do not fit, the earlier ones go. */
void error_append(error_message *message, const char *text);

/* Puts context, such as a file and line, before the message already there. Returns `result`. */
status error_prefix(error_message *error, status result, const char *format, ...)
    __attribute__((format(printf, 3, 4)));
