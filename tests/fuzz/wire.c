/* A board that may say anything, on a link that is fed by hand. */
#include <string.h>

#include "board/session.h"
#include "chess/fen.h"
#include "fuzz.h"

typedef struct {
    link_stream base;
    link_receiver *receive;
    void *context;
} fed_link;

static fed_link only_link;

static void check_write(link_stream *self, const uint8_t *bytes, size_t length) {
    (void)self, (void)bytes;
    REQUIRE(length <= LINK_FRAME_BYTES_MAX);
}

static bool stay_open(link_stream *self, int wait_us) {
    (void)self, (void)wait_us;
    return true;
}

static void close_link(link_stream *self) {
    *self = (link_stream){0};
}

static status open_link(const link_address *self, link_receiver *receive, void *context,
                        link_stream **opened, error_message *error) {
    (void)self, (void)error;
    only_link = (fed_link){{check_write, NULL, stay_open, close_link}, receive, context};
    *opened = &only_link.base;
    return STATUS_OK;
}

static void deliver(void *context, const core_result *result) {
    const board_session *session = context;
    REQUIRE(result->outcome <= CORE_FAILED);
    REQUIRE(result->outcome != CORE_DONE || abs(result->score) <= SCORE_INFINITE);
    REQUIRE(result->nodes == 0 || result->slot < session->status.cores * CORE_SLOTS);
}

static void report(void *context, const core_entry *entry) {
    (void)context;
    REQUIRE(entry->depth > 0 && entry->depth <= CORE_JOB_DEPTH_MAX && !score_is_mate(entry->score));
}

static void keep_busy(board_session *session, const core_job *job) {
    REQUIRE(session->jobs_out >= 0);
    while (session->state == SESSION_RUNNING && session->jobs_out < 2)
        board_session_submit(session, job);
}

/* The input goes in raw, and then as frames of the length that each header gives, with good CRCs.
 */
void fuzz_wire(char *bytes, size_t length) {
    static board_weights weights;
    if (!weights.frames[0][0])
        board_weights_encode(&weights, &(core_weights){0}, &core_margins_usual);
    core_job job;
    REQUIRE(core_job_normalize(&(core_job){.pos = fen_start_position(), .depth = 1}, &job));
    const link_address address = {.open = open_link, .slowdown = 1};
    board_session session = {.address = &address,
                             .weights = &weights,
                             .deliver = deliver,
                             .report = report,
                             .context = &session};
    board_session_open(&session);
    only_link.receive(only_link.context, (const uint8_t *)bytes, length);
    only_link.receive(only_link.context, &(uint8_t){LINK_END}, 1);
    for (size_t left = length / 4; left > 0;) {
        uint32_t words[WIRE_FRAME_WORDS_MAX] = {0};
        uint8_t frame[LINK_FRAME_BYTES_MAX];
        memcpy(words, bytes, 4);
        size_t count = (size_t)wire_read_header(words[0]).words;
        count = count < 1 ? 1 : count > left ? left : count;
        memcpy(words, bytes, 4 * count);
        bytes += 4 * count;
        left -= count;
        only_link.receive(only_link.context, frame, link_encode(words, (int)count, frame));
        keep_busy(&session, &job);
    }
    board_session_close(&session);
}
