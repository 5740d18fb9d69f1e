/* Checks jobs, and keeps them while a device has them. */
#include "accel/accel.h"

#include <assert.h>
#include <stdlib.h>

#include "accel/backend.h"
#include "core/wire.h"
#include "eval/core_network.h"

typedef enum { HELD_RUNNING, HELD_CANCELLED, HELD_REFUSED } held_state;

typedef struct {
    uint16_t tag;
    held_state state;
    accel_job *job;
} held_job;

struct accel {
    accel_device *device;
    core_weights weights;
    core_margins margins;
    int capacity, in_flight, refused_count;
    held_job held[DEVICE_CAPACITY_MAX]; /* those in flight come first */
    accel_job jobs[];
};

status accel_open(const accel_config *config, const core_weights *weights, accel **device,
                  error_message *error) {
    assert(config->kind != ACCEL_NONE);
    *device = NULL;
    if (config->cores < 1 || config->cores > ACCEL_CORES_MAX)
        return error_set(error, STATUS_BAD_INPUT, "an accelerator has 1 to %d cores, not %d",
                         ACCEL_CORES_MAX, config->cores);

    accel_device *behind;
    status result = config->board.link != BOARD_LINK_NONE
                        ? virtual_board_open(config, &behind, error)
                    : config->kind == ACCEL_USB ? usb_boards_open(config, &behind, error)
                                                : core_pool_open(config, &behind, error);
    if (result != STATUS_OK)
        return result;
    int capacity = behind->slots + behind->queue_length;
    accel *opened = calloc(1, sizeof *opened + (size_t)capacity * sizeof opened->jobs[0]);
    if (!opened) {
        behind->close(behind);
        return error_set(error, STATUS_FAILED, "out of memory for the accelerator");
    }
    opened->device = behind;
    opened->capacity = capacity;
    opened->margins = config->margins ? *config->margins : core_margins_usual;
    for (int i = 0; i < capacity; i++)
        opened->held[i].job = &opened->jobs[i];
    accel_load_weights(opened, weights);
    *device = opened;
    return STATUS_OK;
}

void accel_close(accel *device) {
    if (device)
        device->device->close(device->device);
    free(device);
}

void accel_load_weights(accel *device, const core_weights *weights) {
    assert(device->in_flight == 0);
    if (device->device->has_small_core)
        core_weights_shrink(weights, &device->weights);
    else
        device->weights = *weights;
    core_network_confine(&device->weights);
    accel_load_margins(device, &device->margins);
}

void accel_load_margins(accel *device, const core_margins *margins) {
    device->margins = *margins;
    device->device->load(device->device, &device->weights, &device->margins);
    accel_forget(device);
}

const core_weights *accel_weights(const accel *device) {
    return &device->weights;
}

void accel_forget(accel *device) {
    assert(device->in_flight == 0);
    device->device->forget(device->device);
    device->device->reported.count = 0;
}

int accel_capacity(const accel *device) {
    return device->capacity;
}

const time_source *accel_clock(const accel *device) {
    return device->device->clock;
}

int64_t accel_job_interval_ns(const accel *device) {
    return device->device->job_interval_ns;
}

uint32_t accel_bitstream(const accel *device) {
    return device->device->bitstream;
}

int accel_slots(const accel *device) {
    return device->device->slots;
}

bool accel_wants_processor(const accel *device) {
    return !device->device->read_meter &&
           (device->in_flight > device->device->slots || device->in_flight > DEVICE_QUEUE_LENGTH);
}

int accel_cycles_per_poll(const accel *device) {
    return device->device->cycles_per_poll;
}

bool accel_take_news(accel *device, error_message *news) {
    return device->device->take_news && device->device->take_news(device->device, news);
}

bool accel_read_meter(accel *device, accel_meter *meter) {
    if (device->device->read_meter)
        device->device->read_meter(device->device, meter);
    return device->device->read_meter;
}

bool accel_submit(accel *device, const accel_job *job) {
    if (device->in_flight == device->capacity)
        return false;
    held_job *held = &device->held[device->in_flight++];
    held->tag = job->tag;
    held->state = core_job_normalize(job, held->job) ? HELD_RUNNING : HELD_REFUSED;
    if (held->state == HELD_RUNNING)
        device->device->submit(device->device, held->job);
    else
        device->refused_count++;
    return true;
}

static held_job *find_held(accel *device, uint16_t tag) {
    for (int i = 0; i < device->in_flight; i++)
        if (device->held[i].tag == tag)
            return &device->held[i];
    return NULL;
}

static void release(accel *device, held_job *held) {
    held_job freed = *held;
    *held = device->held[--device->in_flight];
    device->held[device->in_flight] = freed;
}

int accel_poll(accel *device, accel_result *results, int max_results) {
    for (int i = 0; device->refused_count > 0 && max_results > 0; i++) {
        if (device->held[i].state == HELD_REFUSED) {
            results[0] = (accel_result){.tag = device->held[i].tag, .outcome = ACCEL_FAILED};
            release(device, &device->held[i]);
            device->refused_count--;
            return 1;
        }
    }
    int count = device->device->poll(device->device, results, max_results);
    for (int i = 0; i < count; i++)
        release(device, find_held(device, results[i].tag));
    return count;
}

void accel_cancel(accel *device, uint16_t tag) {
    held_job *held = find_held(device, tag);
    if (held && held->state == HELD_RUNNING) {
        held->state = HELD_CANCELLED;
        device->device->cancel(device->device, held->job);
    }
}

void accel_abandon(accel *device) {
    for (int i = 0; i < device->in_flight; i++)
        accel_cancel(device, device->held[i].tag);
    if (device->device->abandon)
        device->device->abandon(device->device);
}

void accel_send(accel *device) {
    if (device->device->send)
        device->device->send(device->device);
}

void accel_give_entry(accel *device, const core_entry *entry) {
    if (entry->depth > 0 && entry->depth <= CORE_JOB_DEPTH_MAX && !score_is_mate(entry->score) &&
        entry->side < COLORS && entry->mover <= NO_TYPE && entry->generation < CORE_GENERATIONS &&
        (entry->move != MOVE_NONE || entry->mover == NO_TYPE))
        device->device->give_entry(device->device, entry);
}

void accel_give_residuals(accel *device, const core_residual *residuals, int count) {
    core_residual sound[WIRE_RESIDUALS_MAX];
    for (int i = 0, kept = 0; i < count; i++) {
        int address = residuals[i].address;
        if (address < CORE_RESIDUAL_ADDRESSES && piece_type(address / SQUARES) != NO_TYPE)
            sound[kept++] = residuals[i];
        if (kept == WIRE_RESIDUALS_MAX || (kept > 0 && i == count - 1)) {
            device->device->give_residuals(device->device, sound, kept);
            kept = 0;
        }
    }
}

bool accel_take_entry(accel *device, core_entry *entry) {
    return entry_queue_take(&device->device->reported, entry);
}

accel_result accel_run(accel *device, const accel_job *job) {
    assert(device->in_flight == 0);
    accel_submit(device, job);
    accel_result result;
    while (!accel_poll(device, &result, 1))
        continue;
    return result;
}
