/* The `usb` back end: this rank's share of the boards, as one device. A job that no board can take
 * fails at once, so the host carries on alone, and a lost board is looked for every second. */
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "accel/backend.h"
#include "base/util.h"
#include "board/session.h"
#include "board/usb_find.h"

enum { SEEK_EVERY_NS = NS_PER_SECOND };

typedef struct {
    accel_device base;
    usb_config config;
    board_weights weights;
    int64_t sought_ns;
    error_message news;
    job_line line;
    bool has_sent; /* since the last poll */
    int board_count;
    usb_device_info devices[USB_DEVICES_MAX]; /* of each board */
    board_session boards[];
} usb_boards;

static void deliver(void *context, const core_result *result) {
    job_line_end(&((usb_boards *)context)->line, *result);
}

static void report(void *context, const core_entry *entry) {
    entry_queue_add(&((usb_boards *)context)->base.reported, entry);
}

static void tell(void *context, const char *news) {
    error_append(&((usb_boards *)context)->news, news);
}

static bool take_news(accel_device *self, error_message *news) {
    usb_boards *all = (usb_boards *)self;
    for (board_session *board = all->boards; board < all->boards + all->board_count; board++) {
        if (board->lost_jobs) {
            error_set(news, STATUS_OK, "board %s: noise on its link lost %" PRId64 " jobs",
                      board->address->serial, board->lost_jobs);
            tell(all, news->text);
            board->lost_jobs = 0;
        }
    }
    *news = all->news;
    all->news.text[0] = '\0';
    return news->text[0] != '\0';
}

static void seek_lost_boards(usb_boards *all) {
    int64_t now_ns = clock_now_ns(clock_real());
    if (now_ns - all->sought_ns < SEEK_EVERY_NS)
        return;
    all->sought_ns = now_ns;
    for (board_session *board = all->boards; board < all->boards + all->board_count; board++) {
        usb_device_info found[USB_DEVICES_MAX];
        int count = board->state == SESSION_CLOSED ? usb_find(all->config.serials, found) : 0;
        for (int i = 0; i < count && board->state == SESSION_CLOSED; i++) {
            if (found[i].is_ours && strcmp(found[i].address.serial, board->address->serial) == 0) {
                all->devices[board - all->boards] = found[i];
                board_session_open(board);
            }
        }
    }
}

static void settle(usb_boards *all) {
    for (bool any = true; any;) {
        any = false;
        for (board_session *board = all->boards; board < all->boards + all->board_count; board++) {
            board_session_step(board,
                               board_session_is_settling(board) ? SESSION_SETTLING_WAIT_US : 0);
            any |= board_session_is_settling(board);
        }
    }
}

static void load(accel_device *self, const core_weights *weights, const core_margins *margins) {
    usb_boards *all = (usb_boards *)self;
    board_weights_encode(&all->weights, weights, margins);
    for (int i = 0; i < all->board_count; i++)
        all->boards[i].weights = &all->weights;
}

static void forget(accel_device *self) {
    usb_boards *all = (usb_boards *)self;
    for (int attempt = 0; attempt < 2; attempt++) { /* the first may find a board unplugged */
        all->sought_ns = 0;
        seek_lost_boards(all);
        for (int i = 0; i < all->board_count; i++)
            if (attempt == 0 || all->boards[i].state != SESSION_RUNNING)
                board_session_restart(&all->boards[i]);
        settle(all);
    }
}

static void submit(accel_device *self, const core_job *job) {
    job_line_add(&((usb_boards *)self)->line, job);
}

static void cancel(accel_device *self, const core_job *job) {
    usb_boards *all = (usb_boards *)self;
    bool is_found = job_line_cancel(&all->line, job);
    for (int i = 0; i < all->board_count && !is_found; i++)
        is_found = board_session_cancel(&all->boards[i], job, all->config.awaits_cancelled);
}

static void advise(usb_boards *all, const uint32_t *frame) {
    for (int i = 0; i < all->board_count; i++)
        board_session_advise(&all->boards[i], frame);
}

static void give_entry(accel_device *self, const core_entry *entry) {
    uint32_t frame[WIRE_ENTRY_WORDS];
    wire_encode_entry(entry, frame);
    advise((usb_boards *)self, frame);
}

static void give_residuals(accel_device *self, const core_residual *residuals, int count) {
    uint32_t frame[1 + WIRE_RESIDUALS_MAX];
    wire_encode_residuals(residuals, count, frame);
    advise((usb_boards *)self, frame);
}

static board_session *least_loaded(usb_boards *all) {
    board_session *best = NULL;
    for (board_session *board = all->boards; board < all->boards + all->board_count; board++)
        if (board->state == SESSION_RUNNING && (!best || board->jobs_out < best->jobs_out))
            best = board;
    return best;
}

static void deal_jobs(usb_boards *all) {
    while (all->line.waiting_count > 0) {
        board_session *board = least_loaded(all);
        if (board && board->jobs_out == LINK_TICKETS)
            break;
        const core_job *job = job_line_take(&all->line);
        if (board)
            board_session_submit(board, job);
        else
            deliver(all, &(core_result){.tag = job->tag, .outcome = CORE_FAILED});
    }
}

static void send_frames(accel_device *self) {
    usb_boards *all = (usb_boards *)self;
    all->has_sent = true;
    deal_jobs(all);
    for (int i = 0; i < all->board_count; i++)
        board_session_send(&all->boards[i]);
}

static void abandon(accel_device *self) {
    usb_boards *all = (usb_boards *)self;
    send_frames(self);
    for (int i = 0; i < all->board_count; i++)
        board_session_abandon(&all->boards[i]);
}

static int poll_boards(accel_device *self, core_result *results, int max_results) {
    usb_boards *all = (usb_boards *)self;
    if (all->line.ended_count == 0 || all->line.waiting_count > 0 || all->has_sent) {
        all->has_sent = false;
        seek_lost_boards(all);
        deal_jobs(all);
        for (int i = 0; i < all->board_count; i++)
            board_session_step(&all->boards[i], 0);
        /* An emulated board needs the processor that polling would take. */
        if (all->line.ended_count == 0 && all->devices[0].address.slowdown > 1)
            clock_sleep_ns(clock_real(), NS_PER_MS);
    }
    return job_line_collect(&all->line, results, max_results);
}

static void read_meter(accel_device *self, accel_meter *meter) {
    usb_boards *all = (usb_boards *)self;
    const board_status *first = &all->boards[0].status;
    *meter = (accel_meter){.link = all->boards[0].address->link,
                           .links = all->board_count,
                           .clock_khz = first->clock_khz,
                           .is_simulated = all->devices[0].address.slowdown > 1,
                           .elapsed_ns = (int64_t)first->ticks * NS_PER_US / LINK_TICKS_PER_US};
    for (board_session *board = all->boards; board < all->boards + all->board_count; board++) {
        board_session_ask(board);
        meter->busy_ns += (int64_t)board->status.busy_ticks * (NS_PER_US / LINK_TICKS_PER_US);
        meter->bytes_down += board->status.bytes_sent;
        meter->bytes_up += board->status.bytes_received;
    }
}

static void close_boards(accel_device *self) {
    usb_boards *all = (usb_boards *)self;
    for (int i = 0; i < all->board_count; i++)
        board_session_close(&all->boards[i]);
    free(all);
}

static status greet(usb_boards *all, error_message *error) {
    for (int i = 0; i < all->board_count; i++)
        board_session_open(&all->boards[i]);
    settle(all);
    for (board_session *board = all->boards; board < all->boards + all->board_count; board++) {
        if (board->state == SESSION_CLOSED || board_session_sound_cores(board) == 0)
            return error_set(error, STATUS_FAILED, "board %s: %s", board->address->serial,
                             board->state == SESSION_CLOSED ? board->trouble.text
                                                            : "every core failed its self-test");
        board->first_slot = all->base.slots;
        all->base.slots += board->status.cores * CORE_SLOTS;
        all->base.has_small_core |= board->status.has_small_cores;
        all->base.queue_length += DEVICE_QUEUE_LENGTH;
    }
    if (all->base.slots + all->base.queue_length > DEVICE_CAPACITY_MAX)
        return error_set(error, STATUS_BAD_INPUT, "too many boards for one rank: start more ranks");
    all->base.bitstream = all->boards[0].status.source_hash;
    return STATUS_OK;
}

status usb_boards_open(const accel_config *config, accel_device **opened, error_message *error) {
    usb_device_info found[USB_DEVICES_MAX];
    int count;
    int sharers = max_int(config->usb.sharers, 1);
    status result = usb_find_ours(config->usb.serials, found, &count, error);
    if (config->usb.is_optional && config->usb.share >= count)
        return STATUS_END;
    if (result != STATUS_OK && !config->usb.is_optional)
        return result;
    usb_boards *all = calloc(1, sizeof *all + (size_t)count * sizeof all->boards[0]);
    if (!all)
        return error_set(error, STATUS_FAILED, "out of memory for the boards");
    all->config = config->usb;
    for (int i = config->usb.share; i < count; i += sharers, all->board_count++) {
        usb_device_info *device = &all->devices[all->board_count];
        *device = found[i];
        all->boards[all->board_count] = (board_session){.address = &device->address,
                                                        .deliver = deliver,
                                                        .report = report,
                                                        .tell = tell,
                                                        .context = all};
    }
    all->base = (accel_device){close_boards,
                               load,
                               forget,
                               submit,
                               cancel,
                               poll_boards,
                               give_entry,
                               give_residuals,
                               take_news,
                               read_meter,
                               .send = send_frames,
                               .abandon = abandon,
                               .job_interval_ns = board_link_job_ns(all->devices[0].address.link) /
                                                  max_int(all->board_count, 1)};
    result = greet(all, error);
    if (result != STATUS_OK) {
        close_boards(&all->base);
        return result;
    }
    *opened = &all->base;
    return STATUS_OK;
}
