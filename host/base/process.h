/* A child process, spoken to in lines of text. One thread uses a child at a time.
 *
 * A child leads its own process group, so a terminal's Ctrl-C reaches only us, and it inherits no
 * descriptor but the three standard ones. If the thread that started it ends, even by SIGKILL, the
 * child is sent SIGKILL, or SIGTERM with `gentle_orphaning`.
 *
 * Deadlines are times on clock_real(). One that has passed, such as 0, means "do not wait". */
#pragma once
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#include "base/error.h"

#define PROCESS_NO_DEADLINE INT64_MAX

enum { PROCESS_LINE_MAX_BYTES = 1 << 16, PROCESS_MAX_WORDS = 256 };

typedef struct process process;

typedef enum { STREAM_INHERIT, STREAM_NULL, STREAM_PIPE } process_stream;

typedef struct {
    const char *const *argv;        /* ended by NULL; argv[0] is looked for on PATH */
    const char *const *environment; /* "NAME=value" to add or replace, ended by NULL; or NULL */
    process_stream input;
    process_stream output;
    bool silence_errors;   /* standard error goes to /dev/null, and not to ours */
    bool gentle_orphaning; /* for a launcher that must end children of its own */
} process_options;

typedef enum { PROCESS_READY, PROCESS_TIMED_OUT, PROCESS_CLOSED } process_io;

/* STATUS_BAD_INPUT if the program cannot be run, STATUS_FAILED if the system is out of room. */
status process_start(const process_options *options, process **child, error_message *error);

/* Closes the child's input and gives it `grace_ms` to end, then as long again after SIGTERM, then
 * sends SIGKILL to its whole group. Frees `child`; takes NULL. */
void process_close(process *child, int grace_ms);

/* To wait for several things at once: once process_read_line has timed out, poll this. */
int process_output_descriptor(const process *child);

/* Writes all of `text`, unless the deadline passes first. Never raises SIGPIPE. */
process_io process_write(process *child, const char *text, int64_t deadline_ns);

/* Writes as much as the pipe takes at once, and says how much that was. False if it is closed. */
bool process_write_some(process *child, const char *bytes, size_t length, size_t *written);

/* Waits until the child has said something or its input has room, or for the deadline. */
void process_await_either(process *child, int64_t deadline_ns);

/* The next line without its LF or CRLF, cut to PROCESS_LINE_MAX_BYTES. The caller may change it,
 * and the next call overwrites it. */
process_io process_read_line(process *child, int64_t deadline_ns, char **line);

/* Whether the child has ended by the deadline. If so, *exit_code (may be NULL) is its exit status,
 * or minus the signal that killed it. */
bool process_wait(process *child, int64_t deadline_ns, int *exit_code);

/* Signals the child's whole group. */
void process_signal(process *child, int signal_number);

/* Cuts a command line into words in place, by a shell's rules for quotes and backslashes but with
 * no expansion. STATUS_BAD_INPUT for an open quote, no words or too many. */
status process_split_command(char *command, const char *argv[PROCESS_MAX_WORDS + 1],
                             error_message *error);
