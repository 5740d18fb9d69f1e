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
    OUTBOX_WORDS = 2 * CORE_SLOTS * (WIRE_JOB_WORDS_MAX + 1), /* jobs, and cancels old and new */
    INBOX_WORDS = (CORE_SLOTS + 1) * WIRE_RESULT_WORDS,
};

typedef struct {
    const sim_harness *harness;
    void *rtl;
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
        return config->watcher && !sim_plain_harness.can_watch ? &sim_fst_harness
                                                               : &sim_plain_harness;
    return accel_trace_is_vcd(config->trace_path) ? &sim_vcd_harness : &sim_fst_harness;
}

static status sim_open(const accel_config *config, void **state, error_message *error) {
    if (config->trace_path && check_writable(config->trace_path, error) != STATUS_OK)
        return STATUS_BAD_INPUT;
    sim_core *core = calloc(1, sizeof *core);
    if (core) {
        sim_options options = {config->trace_path, config->state_seed, config->stall_seed,
                               config->watcher};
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

static void sim_load_weights(void *state, const core_weights *weights) {
    sim_core *core = state;
    flush(core);
    for (int frame = 0; frame < WIRE_WEIGHT_FRAMES; frame++) {
        core->outbox_count = wire_encode_weights(weights, frame, core->outbox);
        flush(core);
    }
}

/* The core takes no word while it forgets. Stale cancels follow, so that the wait is here. */
static void sim_forget(void *state) {
    sim_core *core = state;
    core->outbox_count += wire_encode_forget(core->outbox + core->outbox_count);
    for (int i = 0; i < 2; i++)
        core->outbox_count += wire_encode_cancel(0, core->outbox + core->outbox_count);
    flush(core);
}

static void sim_start(void *state, int slot, const core_job *job) {
    sim_core *core = state;
    core->jobs[slot] = job;
    core->outbox_count += wire_encode_job(job, slot, core->outbox + core->outbox_count);
}

static void sim_cancel(void *state, int slot) {
    sim_core *core = state;
    core->outbox_count += wire_encode_cancel(slot, core->outbox + core->outbox_count);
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
    for (; link.receive - frame >= WIRE_RESULT_WORDS; frame += WIRE_RESULT_WORDS) {
        int slot = wire_result_slot(frame);
        if (core->jobs[slot]) {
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
    .load_weights = sim_load_weights,
    .forget = sim_forget,
    .start = sim_start,
    .cancel = sim_cancel,
    .run = sim_run,
};
