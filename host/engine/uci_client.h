/* Another engine in a child process, spoken to in UCI. Sending never blocks, so a caller may write
 * many commands ahead of the replies. One thread uses a client at a time, and the engine dies with
 * the thread that started it. Deadlines are as in base/process.h. */
#pragma once
#include <stdatomic.h>
#include <stdio.h>

#include "base/process.h"
#include "engine/uci_reply.h"

enum { UCI_MAX_SETTINGS = 600, UCI_NAME_BYTES = 128 };

typedef struct uci_client uci_client;

/* Clients on several threads may share one. */
typedef struct {
    FILE *stream;
    atomic_int failure; /* the errno of a write that failed, or 0 */
} uci_log;

/* It is copied, but what it points to must outlive the client. */
typedef struct {
    const char *command;     /* split as by process_split_command */
    const char *const *argv; /* instead of `command`; ended by NULL */
    bool gentle_orphaning;   /* as in process_options */
    /* "NAME=VALUE" or a button's "NAME", sent in this order. One that the engine does not offer is
     * left out: see uci_client_took. */
    const char *settings[UCI_MAX_SETTINGS];
    int setting_count;
    int64_t timeout_ns;      /* for uciok and readyok */
    const atomic_bool *stop; /* cancels a wait within 100 ms; may be NULL */
    uci_log *log;            /* receives every line both ways; may be NULL */
    char log_label[24];
} uci_config;

typedef enum { UCI_HEARD, UCI_SILENT, UCI_ENDED, UCI_CANCELLED } uci_outcome;

/* Starts the engine, sets its options and waits until it is ready. STATUS_END if cancelled. */
status uci_client_open(const uci_config *config, uci_client **opened, error_message *error);

/* Only starts it, for a caller that never waits and so sends `uci` itself. */
status uci_client_start(const uci_config *config, uci_client **opened, error_message *error);

/* With `grace_ms` to act on `quit`; with 0 it is killed. Takes NULL. */
void uci_client_close(uci_client *client, int grace_ms);

/* Whole lines. What the pipe cannot take yet is kept, and goes out during later calls. If the
 * engine has stopped listening, the next wait says UCI_ENDED. */
void uci_client_send(uci_client *client, const char *commands);

/* The next line, if one is there or comes by the deadline; 0 polls. The next call overwrites it. */
uci_outcome uci_client_receive(uci_client *client, int64_t deadline_ns, uci_reply *reply);

/* The same, but UCI_SILENT after the deadline even if the engine never stops talking. */
uci_outcome uci_client_await(uci_client *client, int64_t deadline_ns, uci_reply *reply);

/* Sends `isready` and drops all that comes before the answer. Explains any other outcome. */
uci_outcome uci_client_settle(uci_client *client, error_message *detail);

/* Says what went wrong while `expected` was due, such as "it died of signal 9 before bestmove". */
void uci_client_explain(uci_client *client, uci_outcome outcome, const char *expected,
                        error_message *detail);

/* To wait for several things at once: once receiving has said UCI_SILENT, poll this. */
int uci_client_descriptor(const uci_client *client);

/* The name that the engine gave, or else its program's. */
const char *uci_client_name(const uci_client *client);

/* Whether the engine offers the option that settings[index] names. */
bool uci_client_took(const uci_client *client, int index);
