/* The `sim` back end: the wire protocol, spoken to a Verilated core. */
#include "accel/backend.h"

#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "accel/wire.h"
#include "harness.h"

enum { WEIGHT_FRAME_CYCLES_MAX = 100 * WIRE_FRAME_WORDS_MAX };

typedef struct {
    const sim_harness *harness;
    void *rtl;
    const accel_job *job;
    sim_link link;
    uint32_t outbox[WIRE_FRAME_WORDS_MAX + 1]; /* a job, and its cancel */
    uint32_t inbox[WIRE_RESULT_WORDS];
} sim_core;

/* Verilator's writer does not say why it cannot open a file. */
static status check_writable(const char *path, error_message *error) {
    FILE *file = fopen(path, "ab");
    if (!file || fclose(file) != 0)
        return error_set(error, STATUS_BAD_INPUT, "cannot write %s: %s", path, strerror(errno));
    return STATUS_OK;
}

static status sim_open(const accel_config *config, void **state, error_message *error) {
    if (config->trace_path && check_writable(config->trace_path, error) != STATUS_OK)
        return STATUS_BAD_INPUT;
    sim_core *core = calloc(1, sizeof *core);
    if (core) {
        sim_options options = {config->trace_path, config->state_seed, config->stall_seed};
        core->harness = config->trace_path ? &sim_traced_harness : &sim_plain_harness;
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

static void sim_load_weights(void *state, const chip_weights *weights) {
    sim_core *core = state;
    for (int frame = 0; frame < WIRE_WEIGHT_FRAMES; frame++) {
        sim_link link = {.send = core->outbox,
                         .send_count = wire_encode_weights(weights, frame, core->outbox)};
        core->harness->exchange(core->rtl, &link, WEIGHT_FRAME_CYCLES_MAX);
    }
}

static void sim_start(void *state, const accel_job *job) {
    sim_core *core = state;
    core->job = job;
    core->link = (sim_link){.send = core->outbox,
                            .send_count = wire_encode_job(job, core->outbox),
                            .receive = core->inbox,
                            .receive_count = WIRE_RESULT_WORDS};
}

static void sim_cancel(void *state) {
    sim_core *core = state;
    uint32_t *end = core->outbox + (core->link.send - core->outbox) + core->link.send_count;
    core->link.send_count += wire_encode_cancel(core->job->tag, end);
}

static bool sim_run(void *state, int cycles, accel_result *result) {
    sim_core *core = state;
    if (!core->harness->exchange(core->rtl, &core->link, cycles))
        return false;
    *result = wire_decode_result(core->job, core->inbox);
    return true;
}

const accel_backend accel_sim_backend = {
    .cycles_per_poll = 1500,
    .open = sim_open,
    .close = sim_close,
    .load_weights = sim_load_weights,
    .start = sim_start,
    .cancel = sim_cancel,
    .run = sim_run,
};
