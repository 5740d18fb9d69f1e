/* The conversation with one board: greeting it, loading its weights, keeping count of its jobs, and
 * starting over when anything goes wrong. Not thread-safe; only opening and closing block.
 *
 * Nothing is sent twice but requests. The host asks for a status every few milliseconds, and a job
 * that the board neither holds nor has answered has been lost, and fails. */
#pragma once
#include "board/framing.h"
#include "board/link.h"
#include "core/margins.h"

typedef struct {
    uint32_t frames[WIRE_WEIGHT_FRAMES][1 + 2 * WIRE_ENTRIES_PER_FRAME];
    uint32_t checksum;
} board_weights;

void board_weights_encode(board_weights *encoded, const core_weights *weights,
                          const core_margins *margins);

enum { SESSION_SETTLING_WAIT_US = 500 };

typedef enum {
    SESSION_CLOSED,
    SESSION_GREETING,
    SESSION_TESTING,
    SESSION_GREETED, /* and with no weights to load, it stays so */
    SESSION_LOADING,
    SESSION_STARTING,
    SESSION_RUNNING,
} session_state;

/* What the board last said of itself. */
typedef struct {
    int firmware_version, cores, clock_khz;
    bool has_small_cores;
    uint32_t source_hash, fenced, bad_frames, hangs;
    uint64_t ticks, busy_ticks;
    uint64_t bytes_sent, bytes_received; /* by the host's count, at that moment */
} board_status;

typedef struct {
    const core_job *job; /* NULL once its caller no longer waits for it */
    bool is_out;
    uint16_t tag;
    int64_t patience_ns;   /* if not 0, when to stop waiting for the answer to its cancel */
    uint16_t next_request; /* the first whose status must know of it */
} job_ticket;

/* The owner fills in the first part, and leaves the rest zero. */
typedef struct {
    const link_address *address; /* outlives the session */
    const board_weights *weights;
    void (*deliver)(void *context, const core_result *result);
    void (*report)(void *context, const core_entry *entry); /* may be NULL */
    void (*tell)(void *context, const char *news);          /* of trouble, and of its end */
    void *context;
    int first_slot; /* added to those of its results */

    session_state state;
    error_message trouble; /* why it is closed */
    bool was_down;
    board_status status;
    int64_t lost_jobs;
    int jobs_out;

    link_stream *stream;
    link_reader reader;
    uint64_t bytes_sent, bytes_received, bytes_sent_when_asked;
    uint16_t request; /* the number of the last one */
    bool awaits_status;
    int frames_sent, frames_loaded, failed_starts;
    int64_t asked_ns, heard_ns, stepped_ns;
    job_ticket tickets[LINK_TICKETS];
} board_session;

/* On failure the session is closed, and `trouble` says why. */
void board_session_open(board_session *session);
void board_session_close(board_session *session);

/* Starts what has been written on its way, which a step does too. */
void board_session_send(board_session *session);

/* Moves bytes and time on, waiting at most `wait_us` for the board. */
void board_session_step(board_session *session, int wait_us);

/* Whether it has yet to end up closed, running or greeted. */
bool board_session_is_settling(const board_session *session);

/* Steps until it has. */
void board_session_settle(board_session *session);

/* Fails every job, clears the slots' tables, and loads the weights if they have changed. */
void board_session_restart(board_session *session);
void board_session_test(board_session *session); /* the same, after a self-test */

/* Asks for a status, unless one is on its way. */
void board_session_ask(board_session *session);

int board_session_sound_cores(const board_session *session);

/* It must be running, with jobs_out below LINK_TICKETS. The job outlives its result. */
void board_session_submit(board_session *session, const core_job *job);

/* Sends a frame of an entry or of residuals, if it is running. */
void board_session_advise(board_session *session, const uint32_t *frame);

/* False if it does not have this job. Unless `awaits`, a board that takes more than a few
 * milliseconds to answer is not waited for, and the result has no counters. */
bool board_session_cancel(board_session *session, const core_job *job, bool awaits);

/* Ends every cancelled job now, with no counters. Its ticket is free once the board has answered.
 */
void board_session_abandon(board_session *session);
