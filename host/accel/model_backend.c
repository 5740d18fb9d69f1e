/* The `model` back end: a core's worth of modelled slots. */
#include <stdlib.h>

#include "accel/backend.h"
#include "core/model.h"

typedef struct {
    core_model_tables tables;
    core_model_slot slots[CORE_SLOTS];
} modelled_core;

static status open_core(const accel_config *config, void **state, error_message *error) {
    (void)config;
    *state = calloc(1, sizeof(modelled_core));
    return *state ? STATUS_OK : error_set(error, STATUS_FAILED, "out of memory for a core's model");
}

static void load_weights(void *state, const core_weights *weights) {
    core_model_tables_fill(&((modelled_core *)state)->tables, weights);
}

static void forget(void *state) {
    modelled_core *core = state;
    for (int slot = 0; slot < CORE_SLOTS; slot++)
        core_model_forget(&core->slots[slot], &core->tables);
}

static void start(void *state, int slot, const core_job *job) {
    core_model_start(&((modelled_core *)state)->slots[slot], job);
}

static void cancel(void *state, int slot) {
    core_model_cancel(&((modelled_core *)state)->slots[slot]);
}

static unsigned run(void *state, int cycles, core_result results[CORE_SLOTS]) {
    modelled_core *core = state;
    unsigned ended = 0;
    for (int slot = 0; slot < CORE_SLOTS; slot++) {
        if (core_model_run(&core->slots[slot], cycles / CORE_SLOTS) > 0 && !core->slots[slot].job) {
            results[slot] = core->slots[slot].result;
            ended |= 1U << slot;
        }
    }
    return ended;
}

const accel_backend accel_model_backend = {
    .cycles_per_poll = 2048,
    .open = open_core,
    .close = free,
    .load_weights = load_weights,
    .forget = forget,
    .start = start,
    .cancel = cancel,
    .run = run,
};
