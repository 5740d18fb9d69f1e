/* A board that may say anything, behind a port that stands in for libusb. */
#include <string.h>

#include "accel/backend.h"
#include "accel/board_session.h"
#include "chess/fen.h"
#include "fuzz.h"

struct usb_port {
    usb_receiver *receive;
    void *context;
};

static usb_port only_port;

status usb_port_open(const usb_device_info *device, usb_receiver *receive, void *context,
                     usb_port **opened, error_message *error) {
    (void)device, (void)error;
    only_port = (usb_port){receive, context};
    *opened = &only_port;
    return STATUS_OK;
}

void usb_port_close(usb_port *port) {
    (void)port;
}

void usb_port_write(usb_port *port, const uint8_t *bytes, size_t length) {
    (void)port, (void)bytes;
    REQUIRE(length <= LINK_FRAME_BYTES_MAX);
}

bool usb_port_run(usb_port *port, int wait_us) {
    (void)port, (void)wait_us;
    return true;
}

static void deliver(void *context, const accel_result *result) {
    const board_session *session = context;
    REQUIRE(result->outcome <= ACCEL_FAILED);
    REQUIRE(result->outcome != ACCEL_DONE || abs(result->score) <= SCORE_INFINITE);
    REQUIRE(result->nodes == 0 || result->slot < session->status.cores * ACCEL_SLOTS);
}

static void keep_busy(board_session *session, const accel_job *job) {
    REQUIRE(session->jobs_out >= 0);
    while (session->state == SESSION_RUNNING && session->jobs_out < 2)
        board_session_submit(session, job);
}

/* The input goes in raw, and then as frames of the length that each header gives, with good CRCs.
 */
void fuzz_wire(char *bytes, size_t length) {
    static board_weights weights;
    if (!weights.frames[0][0])
        board_weights_encode(&weights, &(core_weights){0});
    accel_job job;
    REQUIRE(job_normalize(&(accel_job){.pos = fen_start_position(), .depth = 1}, &job));
    board_session session = {.weights = &weights, .deliver = deliver, .context = &session};
    board_session_open(&session);
    only_port.receive(only_port.context, (const uint8_t *)bytes, length);
    only_port.receive(only_port.context, &(uint8_t){LINK_END}, 1);
    for (size_t left = length / 4; left > 0;) {
        uint32_t words[WIRE_FRAME_WORDS_MAX] = {0};
        uint8_t frame[LINK_FRAME_BYTES_MAX];
        memcpy(words, bytes, 4);
        size_t count = (size_t)wire_read_header(words[0]).words;
        count = count < 1 ? 1 : count > left ? left : count;
        memcpy(words, bytes, 4 * count);
        bytes += 4 * count;
        left -= count;
        only_port.receive(only_port.context, frame, link_encode(words, (int)count, frame));
        keep_busy(&session, &job);
    }
    board_session_close(&session);
}
