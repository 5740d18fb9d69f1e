/* The `model` back end: a core's worth of modelled slots. */
#include <stdlib.h>

#include "accel/backend.h"
#include "accel/model.h"

typedef struct {
    model_tables tables;
    model_slot slots[ACCEL_SLOTS];
} model_core;

static status open_core(const accel_config *config, void **state, error_message *error) {
    (void)config;
    *state = calloc(1, sizeof(model_core));
    return *state ? STATUS_OK : error_set(error, STATUS_FAILED, "out of memory for a core's model");
}

static void load_weights(void *state, const core_weights *weights) {
    model_tables_fill(&((model_core *)state)->tables, weights);
}

static void forget(void *state) {
    model_core *core = state;
    for (int slot = 0; slot < ACCEL_SLOTS; slot++)
        model_forget(&core->slots[slot], &core->tables);
}

static void start(void *state, int slot, const accel_job *job) {
    model_start(&((model_core *)state)->slots[slot], job);
}

static void cancel(void *state, int slot) {
    model_cancel(&((model_core *)state)->slots[slot]);
}

static unsigned run(void *state, int cycles, accel_result results[ACCEL_SLOTS]) {
    model_core *core = state;
    unsigned ended = 0;
    for (int slot = 0; slot < ACCEL_SLOTS; slot++) {
        if (model_run(&core->slots[slot], cycles / ACCEL_SLOTS) > 0 && !core->slots[slot].job) {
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
