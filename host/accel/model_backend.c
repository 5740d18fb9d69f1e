/* The `model` back end. Its slots take many turns at a time, which is far quicker than one each. */
#include <stdlib.h>

#include "accel/backend.h"
#include "core/model.h"

static status open_core(const accel_config *config, entry_queue *reported, void **state,
                        error_message *error) {
    (void)config;
    core_model *core = *state = calloc(1, sizeof *core);
    if (!core)
        return error_set(error, STATUS_FAILED, "out of memory for a core's model");
    core->report = entry_queue_add;
    core->context = reported;
    return STATUS_OK;
}

static void load(void *state, const core_weights *weights, const core_margins *margins) {
    core_model_load(state, weights, margins);
}

static void forget(void *state) {
    core_model_forget(state);
}

static void start(void *state, int slot, const core_job *job) {
    core_model_start(&((core_model *)state)->slots[slot], job);
}

static void cancel(void *state, int slot) {
    core_model_cancel(&((core_model *)state)->slots[slot]);
}

static void give_entry(void *state, const core_entry *entry) {
    core_model_take_entry(state, entry);
}

static void give_residuals(void *state, const core_residual *residuals, int count) {
    for (int i = 0; i < count; i++)
        core_model_take_residual(state, residuals[i]);
}

static unsigned run(void *state, int cycles, core_result results[CORE_SLOTS]) {
    core_model *core = state;
    unsigned ended = 0;
    for (int slot = 0; slot < CORE_SLOTS; slot++) {
        if (!core->slots[slot].holder)
            core_model_join(&core->slots[slot]);
        const core_model_slot *holder = core->slots[slot].holder;
        if (core_model_run(&core->slots[slot], cycles / CORE_SLOTS) > 0 && !holder->job) {
            results[holder - core->slots] = holder->result;
            ended |= 1U << (holder - core->slots);
        }
    }
    return ended;
}

const accel_backend accel_model_backend = {
    .cycles_per_poll = 2048,
    .open = open_core,
    .close = free,
    .load = load,
    .forget = forget,
    .start = start,
    .cancel = cancel,
    .give_entry = give_entry,
    .give_residuals = give_residuals,
    .run = run,
};
