/* The `sim` back end: the wire protocol, spoken to a Verilated core. */
#include "accel/backend.h"

#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "core/wire_tables.h"
#include "harness.h"

enum {
    /* Many times what a stalled link, and a core that is forgetting, need for one frame. */
    FRAME_CYCLES_MAX = 100 * WIRE_FRAME_WORDS_MAX,
    ADVICE_WORDS = 512, /* with more than this unsent, advice is dropped */
    OUTBOX_WORDS = ADVICE_WORDS + 1 + WIRE_RESIDUALS_MAX +
                   2 * CORE_SLOTS * (WIRE_JOB_WORDS_MAX + 1), /* jobs, and cancels old and new */
    INBOX_WORDS = 256,
};

typedef struct {
    const sim_harness *harness;
    void *rtl;
    core_watcher *watcher;
    entry_queue *reported;
    const core_job *jobs[CORE_SLOTS];
    int outbox_count, inbox_count;
    uint32_t outbox[OUTBOX_WORDS], inbox[INBOX_WORDS];
} sim_core;

/* Verilator's writer does not say why it cannot open a file. */
static status check_writable(const char *path, error_message *error) {
    FILE *file = fopen(path, "ab");
    if (!file || fclose(file) != 0)
        return error_set(error, STATUS_BAD_INPUT, "cannot write %s: %s", path, strerror(errno));
    return STATUS_OK;
}

static const sim_harness *choose_harness(const accel_config *config) {
    if (!config->trace_path)
        return &sim_plain_harness;
    return accel_trace_is_vcd(config->trace_path) ? &sim_vcd_harness : &sim_fst_harness;
}

static status sim_open(const accel_config *config, entry_queue *reported, void **state,
                       error_message *error) {
    if (config->trace_path && check_writable(config->trace_path, error) != STATUS_OK)
        return STATUS_BAD_INPUT;
    sim_core *core = calloc(1, sizeof *core);
    if (core) {
        sim_options options = {config->trace_path, config->state_seed, config->stall_seed,
                               config->watcher};
        core->watcher = config->watcher;
        core->reported = reported;
        core->harness = choose_harness(config);
        core->rtl = core->harness->create(&options);
    }
    if (!core || !core->rtl) {
        free(core);
        return error_set(error, STATUS_FAILED, "out of memory for a simulated core");
    }
    *state = core;
    return STATUS_OK;
}

static void sim_close(void *state) {
    sim_core *core = state;
    core->harness->destroy(core->rtl);
    free(core);
}

/* Sends what is in the outbox, to a core that owes no result. */
static void flush(sim_core *core) {
    sim_link link = {.send = core->outbox, .send_count = core->outbox_count};
    core->harness->exchange(core->rtl, &link, FRAME_CYCLES_MAX);
    core->outbox_count = 0;
}

static void sim_load(void *state, const core_weights *weights, const core_margins *margins) {
    sim_core *core = state;
    flush(core);
    for (int frame = 0; frame < WIRE_WEIGHT_FRAMES; frame++) {
        core->outbox_count = wire_encode_weights(weights, margins, frame, core->outbox);
        flush(core);
    }
}

/* The core takes no word while it forgets. Stale cancels follow, so that the wait is here. */
static void sim_forget(void *state) {
    sim_core *core = state;
    flush(core);
    core->outbox_count += wire_encode_forget(core->outbox + core->outbox_count);
    for (int i = 0; i < 2; i++)
        core->outbox_count += wire_encode_cancel(0, core->outbox + core->outbox_count);
    flush(core);
}

static void sim_start(void *state, int slot, const core_job *job) {
    sim_core *core = state;
    core->jobs[slot] = job;
    if (core->watcher)
        core->watcher->expect(core->watcher, slot, job->tag);
    core->outbox_count += wire_encode_job(job, slot, core->outbox + core->outbox_count);
}

static void sim_cancel(void *state, int slot) {
    sim_core *core = state;
    core->outbox_count += wire_encode_cancel(slot, core->outbox + core->outbox_count);
}

static void sim_give_entry(void *state, const core_entry *entry) {
    sim_core *core = state;
    if (core->outbox_count <= ADVICE_WORDS)
        core->outbox_count += wire_encode_entry(entry, core->outbox + core->outbox_count);
}

static void sim_give_residuals(void *state, const core_residual *residuals, int count) {
    sim_core *core = state;
    if (core->outbox_count <= ADVICE_WORDS)
        core->outbox_count +=
            wire_encode_residuals(residuals, count, core->outbox + core->outbox_count);
}

static int frame_words(uint32_t header) {
    return wire_read_header(header).type == WIRE_TYPE_ENTRY ? WIRE_ENTRY_WORDS : WIRE_RESULT_WORDS;
}

static unsigned sim_run(void *state, int cycles, core_result results[CORE_SLOTS]) {
    sim_core *core = state;
    sim_link link = {core->outbox, core->outbox_count, core->inbox + core->inbox_count,
                     INBOX_WORDS - core->inbox_count};
    core->harness->exchange(core->rtl, &link, cycles);
    core->outbox_count = link.send_count;
    memmove(core->outbox, link.send, (size_t)link.send_count * sizeof *link.send);

    unsigned ended = 0;
    const uint32_t *frame = core->inbox;
    for (; link.receive - frame >= WIRE_ENTRY_WORDS && link.receive - frame >= frame_words(*frame);
         frame += frame_words(*frame)) {
        int slot = wire_result_slot(frame);
        core_entry entry;
        if (frame_words(*frame) == WIRE_ENTRY_WORDS) {
            if (wire_decode_entry(frame, &entry))
                entry_queue_add(core->reported, &entry);
        } else if (core->jobs[slot]) {
            results[slot] = wire_decode_result(core->jobs[slot], frame);
            core->jobs[slot] = NULL;
            ended |= 1U << slot;
        }
    }
    core->inbox_count = (int)(link.receive - frame);
    memmove(core->inbox, frame, (size_t)core->inbox_count * sizeof *frame);
    return ended;
}

const accel_backend accel_sim_backend = {
    .cycles_per_poll = 128,
    .open = sim_open,
    .close = sim_close,
    .load = sim_load,
    .forget = sim_forget,
    .start = sim_start,
    .cancel = sim_cancel,
    .give_entry = sim_give_entry,
    .give_residuals = sim_give_residuals,
    .run = sim_run,
};
