#include "board/session.h"

#include <stdarg.h>
#include <stdio.h>

#include "base/clock.h"
#include "base/util.h"
#include "board/link_checksum.h"
#include "core/wire_tables.h"

enum {
    ASK_EVERY_NS = 10 * NS_PER_MS,
    /* Longer than a self-test, or than the UART takes for all that can be queued for it. */
    REPEAT_AFTER_NS = 40 * NS_PER_MS,
    GIVE_UP_AFTER_NS = 300 * NS_PER_MS,
    CANCEL_PATIENCE_NS = 3 * NS_PER_MS,
    STARTS_MAX = 3,
    TICKET_MASK = (1 << LINK_TICKET_BITS) - 1,
};

void board_weights_encode(board_weights *encoded, const core_weights *weights,
                          const core_margins *margins) {
    encoded->checksum = 0;
    for (int frame = 0; frame < WIRE_WEIGHT_FRAMES; frame++) {
        uint32_t *words = encoded->frames[frame];
        int count = wire_encode_weights(weights, margins, frame, words);
        for (int i = 1; i < count; i++)
            encoded->checksum = link_checksum(encoded->checksum, words[i]);
    }
}

/* An emulated board's time passes more slowly. */
static int64_t now_ns(const board_session *session) {
    return clock_now_ns(clock_real()) / session->address->slowdown;
}

__attribute__((format(printf, 2, 3))) static void tell(board_session *session, const char *format,
                                                       ...) {
    error_message news;
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(news.text, sizeof news.text, format, arguments);
    va_end(arguments);
    error_prefix(&news, STATUS_OK, "board %s: ", session->address->serial);
    if (session->tell)
        session->tell(session->context, news.text);
}

static void send_frame(board_session *session, const uint32_t *words) {
    uint8_t bytes[LINK_FRAME_BYTES_MAX];
    size_t length = link_encode(words, wire_read_header(words[0]).words, bytes);
    session->stream->write(session->stream, bytes, length);
    session->bytes_sent += length;
}

static void request(board_session *session, session_state state) {
    int type = state == SESSION_TESTING    ? LINK_TYPE_TEST
               : state == SESSION_STARTING ? LINK_TYPE_START
                                           : LINK_TYPE_ASK;
    const uint32_t words[] = {wire_make_header(type, ++session->request, 2),
                              session->weights ? session->weights->checksum : 0};
    /* An end byte first, to close whatever noise or an earlier program left half sent. */
    session->stream->write(session->stream, &(uint8_t){LINK_END}, 1);
    send_frame(session, words);
    session->state = state;
    session->asked_ns = now_ns(session);
    session->awaits_status = true;
    session->bytes_sent_when_asked = session->bytes_sent;
}

static void end_job(board_session *session, job_ticket *ticket, core_result result) {
    const core_job *job = ticket->job;
    ticket->job = NULL;
    if (job) {
        result.tag = job->tag;
        session->deliver(session->context, &result);
    }
}

static void free_ticket(board_session *session, job_ticket *ticket, core_result result) {
    session->jobs_out -= ticket->is_out;
    ticket->is_out = false;
    end_job(session, ticket, result);
}

static void fail_jobs(board_session *session) {
    for (int i = 0; i < LINK_TICKETS; i++)
        free_ticket(session, &session->tickets[i], (core_result){.outcome = CORE_FAILED});
}

/* The link is closed later, since this may be one of its callbacks. */
static void give_up(board_session *session, const char *why) {
    error_set(&session->trouble, STATUS_FAILED, "%s", why);
    if (!session->was_down)
        tell(session, "%s; searching without it", why);
    session->was_down = true;
    session->state = SESSION_CLOSED;
    fail_jobs(session);
}

int board_session_sound_cores(const board_session *session) {
    return session->status.cores - __builtin_popcount(session->status.fenced);
}

static void send_weights(board_session *session) {
    session->asked_ns = now_ns(session);
    while (session->frames_sent <
           min_int(session->frames_loaded + LINK_WEIGHT_WINDOW, WIRE_WEIGHT_FRAMES))
        send_frame(session, session->weights->frames[session->frames_sent++]);
}

/* Whether it holds our weights, its answer to a start will tell. */
static void go_on_from_greeting(board_session *session) {
    if (board_session_sound_cores(session) == 0 && session->weights)
        give_up(session, "every core failed its self-test");
    else if (session->weights)
        request(session, SESSION_STARTING);
    else
        session->state = SESSION_GREETED;
}

static void hear_started(board_session *session, bool is_running) {
    if (is_running) {
        session->state = SESSION_RUNNING;
        session->failed_starts = 0;
        if (session->was_down)
            tell(session, "in use again");
        session->was_down = false;
    } else if (board_session_sound_cores(session) == 0) {
        go_on_from_greeting(session);
    } else if (++session->failed_starts > STARTS_MAX) {
        give_up(session, "its weights fail their checksum");
    } else {
        session->state = SESSION_LOADING;
        session->frames_sent = session->frames_loaded = 0;
        send_weights(session);
    }
}

/* The firmware takes frames only in order, so after a gap we go back to it. */
static void hear_loaded(board_session *session, int answered, int loaded) {
    if (loaded > session->frames_sent ||
        (loaded > 0 && session->frames_loaded == 0 && answered > 0))
        return; /* that count is of an earlier upload, as our first frame was lost */
    if (loaded <= answered && answered + 1 == session->frames_sent)
        session->frames_sent = loaded;
    session->frames_loaded = loaded;
    if (loaded == WIRE_WEIGHT_FRAMES)
        request(session, SESSION_STARTING);
    else
        send_weights(session);
}

static void audit(board_session *session, uint16_t answered, const uint32_t *held) {
    for (int i = 0; i < LINK_TICKETS; i++) {
        job_ticket *ticket = &session->tickets[i];
        if (ticket->is_out && (int16_t)(answered - ticket->next_request) >= 0 &&
            !(held[i / 32] >> i % 32 & 1)) {
            session->lost_jobs++;
            free_ticket(session, ticket, (core_result){.outcome = CORE_FAILED});
        }
    }
}

static void note_status(board_session *session, const uint32_t *words) {
    board_status old = session->status;
    board_status *now = &session->status;
    *now = (board_status){
        .firmware_version = (int)(words[LINK_STATUS_VERSIONS] >> 8 & 0xFF),
        .cores = (int)(words[LINK_STATUS_CORES] % (LINK_CORES_MAX + 1)),
        .clock_khz = (int)words[LINK_STATUS_CLOCK_KHZ],
        .has_small_cores = words[LINK_STATUS_SMALL],
        .source_hash = words[LINK_STATUS_SOURCE_HASH],
        .fenced = words[LINK_STATUS_FENCED],
        .bad_frames = words[LINK_STATUS_BAD_FRAMES],
        .hangs = words[LINK_STATUS_HANGS],
        .ticks = words[LINK_STATUS_TICKS] | (uint64_t)words[LINK_STATUS_TICKS + 1] << 32,
        .busy_ticks = words[LINK_STATUS_BUSY_TICKS] | (uint64_t)words[LINK_STATUS_BUSY_TICKS + 1]
                                                          << 32,
        .bytes_sent = session->bytes_sent_when_asked,
        .bytes_received = session->bytes_received,
    };
    if (session->state != SESSION_GREETING && now->hangs > old.hangs)
        tell(session, "a core hung, and the watchdog reset it");
    else if (session->state != SESSION_GREETING && now->ticks < old.ticks)
        tell(session, "it was reset");
    for (int core = 0; core < now->cores && session->state != SESSION_GREETING; core++)
        if ((now->fenced ^ old.fenced) >> core & 1)
            tell(session,
                 now->fenced >> core & 1 ? "core %d failed its self-test, and is fenced off"
                                         : "core %d passes its self-test again",
                 core);
}

static void hear_status(board_session *session, wire_header header, const uint32_t *words) {
    if (header.version != WIRE_VERSION || header.words < LINK_STATUS_WORDS ||
        words[LINK_STATUS_MAGIC] != LINK_MAGIC ||
        (words[LINK_STATUS_VERSIONS] & 0xFF) != LINK_VERSION) {
        give_up(session,
                "its bitstream speaks another version of the protocol: run `zaffre boards flash`");
        return;
    }
    if (words[LINK_STATUS_REQUEST] == WIRE_TYPE_WEIGHTS) {
        if (session->state == SESSION_LOADING)
            hear_loaded(session, header.tag / WIRE_ENTRIES_PER_FRAME,
                        (int)(words[LINK_STATUS_WEIGHTS_LOADED] / WIRE_ENTRIES_PER_FRAME));
        return;
    }
    if (header.tag != session->request && session->state != SESSION_RUNNING)
        return;
    session->awaits_status &= header.tag != session->request;
    note_status(session, words);
    if (session->state == SESSION_GREETING && session->status.fenced) {
        session->status.fenced = 0; /* so that the test's verdict is news */
        request(session, SESSION_TESTING);
    } else if (session->state == SESSION_GREETING || session->state == SESSION_TESTING) {
        go_on_from_greeting(session);
    } else if (session->state == SESSION_STARTING) {
        hear_started(session, words[LINK_STATUS_RUNNING]);
    } else if (session->state == SESSION_RUNNING && !words[LINK_STATUS_RUNNING]) {
        board_session_restart(session);
    } else if (session->state == SESSION_RUNNING) {
        audit(session, header.tag, words + LINK_STATUS_HELD);
    }
}

static void hear_result(board_session *session, wire_header header, uint32_t *words) {
    job_ticket *ticket = &session->tickets[(header.tag & TICKET_MASK) % LINK_TICKETS];
    if (!ticket->is_out || ticket->tag != header.tag || header.words != WIRE_RESULT_WORDS)
        return;
    core_result result = {0};
    if (ticket->job) {
        words[0] = wire_make_header(WIRE_TYPE_RESULT, 0, WIRE_RESULT_WORDS);
        result = wire_decode_result(ticket->job, words);
        int slot = (uint8_t)(words[LINK_SLOT_AT / 32] >> LINK_SLOT_AT % 32);
        result.slot = session->first_slot + slot;
        if (result.nodes > 0 && slot >= session->status.cores * CORE_SLOTS)
            result = (core_result){.outcome = CORE_FAILED};
    }
    free_ticket(session, ticket, result);
}

static void hear_entry(board_session *session, const uint32_t *words) {
    core_entry entry;
    if (session->report && wire_decode_entry(words, &entry))
        session->report(session->context, &entry);
}

static void receive(void *context, const uint8_t *bytes, size_t length) {
    board_session *session = context;
    session->bytes_received += length;
    int64_t now = now_ns(session);
    for (const uint8_t *end = bytes + length; bytes < end && session->state != SESSION_CLOSED;) {
        if (link_reader_take(&session->reader, &bytes, end) != LINK_FRAME_READY)
            continue;
        wire_header header = wire_read_header(session->reader.words[0]);
        session->heard_ns = now;
        if (header.type == LINK_TYPE_STATUS)
            hear_status(session, header, session->reader.words);
        else if (header.type == WIRE_TYPE_RESULT && session->state == SESSION_RUNNING)
            hear_result(session, header, session->reader.words);
        else if (header.type == WIRE_TYPE_ENTRY && session->state == SESSION_RUNNING)
            hear_entry(session, session->reader.words);
    }
}

void board_session_open(board_session *session) {
    error_message error;
    if (session->address->open(session->address, receive, session, &session->stream, &error) !=
        STATUS_OK) {
        give_up(session, error.text);
        return;
    }
    session->reader.length = 0;
    session->failed_starts = 0;
    session->heard_ns = session->stepped_ns = now_ns(session);
    request(session, SESSION_GREETING);
}

void board_session_close(board_session *session) {
    session->state = SESSION_CLOSED;
    if (session->stream)
        session->stream->close(session->stream);
    session->stream = NULL;
}

bool board_session_is_settling(const board_session *session) {
    return session->state != SESSION_CLOSED && session->state != SESSION_GREETED &&
           session->state != SESSION_RUNNING;
}

static void keep_time(board_session *session) {
    int64_t now = now_ns(session);
    bool is_settling = board_session_is_settling(session);
    /* The board was not silent while we were not listening, or not asking. */
    if (now - session->stepped_ns > REPEAT_AFTER_NS || !(is_settling || session->awaits_status))
        session->heard_ns = now;
    session->stepped_ns = now;
    if (now - session->heard_ns > GIVE_UP_AFTER_NS) {
        give_up(session, session->state == SESSION_GREETING
                             ? "it does not answer, so its FPGA has another bitstream or none: run "
                               "`zaffre boards flash`"
                             : "it has stopped answering");
    } else if (session->state == SESSION_LOADING && now - session->asked_ns > REPEAT_AFTER_NS) {
        session->frames_sent = session->frames_loaded;
        send_weights(session);
    } else if (is_settling ? now - session->asked_ns > REPEAT_AFTER_NS
                           : session->jobs_out && now - session->asked_ns > ASK_EVERY_NS) {
        request(session, session->state);
    }
}

/* By the real clock, even with an emulated board: the host has a move to make. */
static void lose_patience(board_session *session, int64_t now) {
    for (job_ticket *ticket = session->tickets; ticket < session->tickets + LINK_TICKETS; ticket++)
        if (ticket->job && ticket->patience_ns && now > ticket->patience_ns)
            end_job(session, ticket, (core_result){.outcome = CORE_CANCELLED});
}

void board_session_abandon(board_session *session) {
    lose_patience(session, INT64_MAX);
}

void board_session_send(board_session *session) {
    if (session->state != SESSION_CLOSED)
        session->stream->send(session->stream);
}

void board_session_step(board_session *session, int wait_us) {
    if (session->state != SESSION_CLOSED && !session->stream->run(session->stream, wait_us))
        give_up(session, "it was unplugged, or its link failed");
    if (session->state != SESSION_CLOSED)
        keep_time(session);
    lose_patience(session, clock_now_ns(clock_real()));
    if (session->state == SESSION_CLOSED)
        board_session_close(session);
}

void board_session_settle(board_session *session) {
    while (board_session_is_settling(session))
        board_session_step(session, SESSION_SETTLING_WAIT_US);
}

void board_session_restart(board_session *session) {
    fail_jobs(session);
    if (session->state != SESSION_CLOSED && session->state != SESSION_GREETING &&
        session->state != SESSION_TESTING)
        go_on_from_greeting(session);
}

void board_session_test(board_session *session) {
    fail_jobs(session);
    if (session->state != SESSION_CLOSED)
        request(session, SESSION_TESTING);
}

void board_session_ask(board_session *session) {
    if (session->state == SESSION_RUNNING && !session->awaits_status)
        request(session, SESSION_RUNNING);
}

void board_session_submit(board_session *session, const core_job *job) {
    job_ticket *ticket = session->tickets;
    while (ticket->is_out)
        ticket++;
    /* The bits above the ticket tell this use of it from the last ones. */
    int tag = ((ticket->tag | TICKET_MASK) + 1) | (int)(ticket - session->tickets);
    *ticket =
        (job_ticket){job, true, (uint16_t)tag, .next_request = (uint16_t)(session->request + 1)};
    session->jobs_out++;
    uint32_t words[WIRE_FRAME_WORDS_MAX];
    wire_encode_job(job, ticket->tag, words);
    send_frame(session, words);
}

void board_session_advise(board_session *session, const uint32_t *frame) {
    if (session->state == SESSION_RUNNING)
        send_frame(session, frame);
}

bool board_session_cancel(board_session *session, const core_job *job, bool awaits) {
    for (job_ticket *ticket = session->tickets; ticket < session->tickets + LINK_TICKETS;
         ticket++) {
        if (ticket->job != job)
            continue;
        uint32_t word;
        wire_encode_cancel(ticket->tag, &word);
        send_frame(session, &word);
        ticket->patience_ns = awaits ? 0 : clock_now_ns(clock_real()) + CANCEL_PATIENCE_NS;
        return true;
    }
    return false;
}
