/* The queue in front of the cores. */
#include "accel/accel.h"

#include <assert.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

#include "accel/backend.h"

enum { QUEUE_LENGTH = 64, CAPACITY_MAX = QUEUE_LENGTH + ACCEL_CORES_MAX };

typedef struct {
    void *state;
    accel_job *job; /* NULL when idle */
    bool cancelled;
} core_slot;

struct accel {
    const accel_backend *backend;
    int core_count;
    core_slot cores[ACCEL_CORES_MAX];
    int spare_count, waiting_count, ended_count;
    accel_job *spare[CAPACITY_MAX];
    accel_job *waiting[CAPACITY_MAX]; /* oldest first */
    accel_result ended[CAPACITY_MAX]; /* not yet polled */
    int in_flight;
    accel_job jobs[];
};

static const char *const kind_names[ACCEL_KINDS] = {"none", "model", "sim"};

const char *accel_kind_name(accel_kind kind) {
    return kind_names[kind];
}

status accel_kind_parse(const char *name, accel_kind *kind, error_message *error) {
    for (int i = 0; i < ACCEL_KINDS; i++) {
        if (strcasecmp(name, kind_names[i]) == 0) {
            *kind = (accel_kind)i;
            return STATUS_OK;
        }
    }
    return error_set(error, STATUS_BAD_INPUT,
                     "unknown accelerator '%.40s': choose none, model or sim", name);
}

status accel_open(const accel_config *config, const chip_weights *weights, accel **device,
                  error_message *error) {
    assert(config->kind == ACCEL_MODEL || config->kind == ACCEL_SIM);
    *device = NULL;
    const accel_backend *backend =
        config->kind == ACCEL_MODEL ? &accel_model_backend : &accel_sim_backend;
    if (!backend)
        return error_set(error, STATUS_BAD_INPUT,
                         "this build has no simulated core: install Verilator and build again");
    if (config->cores < 1 || config->cores > ACCEL_CORES_MAX)
        return error_set(error, STATUS_BAD_INPUT, "an accelerator has 1 to %d cores, not %d",
                         ACCEL_CORES_MAX, config->cores);

    int capacity = QUEUE_LENGTH + config->cores;
    accel *opened = calloc(1, sizeof *opened + (size_t)capacity * sizeof opened->jobs[0]);
    if (!opened)
        return error_set(error, STATUS_FAILED, "out of memory for the accelerator");
    opened->backend = backend;
    for (int i = 0; i < capacity; i++)
        opened->spare[opened->spare_count++] = &opened->jobs[i];

    accel_config core_config = *config;
    for (; opened->core_count < config->cores; opened->core_count++) {
        status result =
            backend->open(&core_config, &opened->cores[opened->core_count].state, error);
        if (result != STATUS_OK) {
            accel_close(opened);
            return result;
        }
        core_config.trace_path = NULL;
    }
    accel_load_weights(opened, weights);
    *device = opened;
    return STATUS_OK;
}

void accel_close(accel *device) {
    for (int i = 0; device && i < device->core_count; i++)
        device->backend->close(device->cores[i].state);
    free(device);
}

void accel_load_weights(accel *device, const chip_weights *weights) {
    assert(device->in_flight == 0);
    for (int i = 0; i < device->core_count; i++)
        device->backend->load_weights(device->cores[i].state, weights);
}

int accel_capacity(const accel *device) {
    return QUEUE_LENGTH + device->core_count;
}

static void end_job(accel *device, accel_job *job, accel_result result) {
    device->ended[device->ended_count++] = result;
    device->spare[device->spare_count++] = job;
}

static accel_job *take_waiting(accel *device, int index) {
    accel_job *job = device->waiting[index];
    device->waiting_count--;
    for (int i = index; i < device->waiting_count; i++)
        device->waiting[i] = device->waiting[i + 1];
    return job;
}

bool accel_submit(accel *device, const accel_job *job) {
    if (device->in_flight == accel_capacity(device))
        return false;
    device->in_flight++;
    accel_job *copy = device->spare[--device->spare_count];
    if (job_normalize(job, copy))
        device->waiting[device->waiting_count++] = copy;
    else
        end_job(device, copy, (accel_result){.tag = job->tag, .outcome = ACCEL_FAILED});
    return true;
}

static void run_cores(accel *device) {
    int cycles = device->backend->cycles_per_poll / device->core_count;
    for (int i = 0; i < device->core_count; i++) {
        core_slot *core = &device->cores[i];
        if (!core->job && device->waiting_count) {
            core->job = take_waiting(device, 0);
            core->cancelled = false;
            device->backend->start(core->state, core->job);
        }
        accel_result result;
        if (core->job && device->backend->run(core->state, cycles, &result)) {
            end_job(device, core->job, result);
            core->job = NULL;
        }
    }
}

int accel_poll(accel *device, accel_result *results, int max_results) {
    if (!device->ended_count)
        run_cores(device);
    int count = device->ended_count < max_results ? device->ended_count : max_results;
    device->ended_count -= count;
    device->in_flight -= count;
    memcpy(results, device->ended, (size_t)count * sizeof *results);
    memmove(device->ended, device->ended + count, (size_t)device->ended_count * sizeof *results);
    return count;
}

void accel_cancel(accel *device, uint16_t tag) {
    for (int i = 0; i < device->waiting_count; i++) {
        if (device->waiting[i]->tag == tag) {
            end_job(device, take_waiting(device, i),
                    (accel_result){.tag = tag, .outcome = ACCEL_CANCELLED});
            return;
        }
    }
    for (int i = 0; i < device->core_count; i++) {
        core_slot *core = &device->cores[i];
        if (core->job && core->job->tag == tag && !core->cancelled) {
            core->cancelled = true;
            device->backend->cancel(core->state);
        }
    }
}

accel_result accel_run(accel *device, const accel_job *job) {
    assert(device->in_flight == 0);
    accel_submit(device, job);
    accel_result result;
    while (!accel_poll(device, &result, 1))
        continue;
    return result;
}
