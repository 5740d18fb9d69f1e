/* What stands behind accel.h. A device takes jobs and finds slots for them; a back end is a kind of
 * core that a pool can hold. */
#pragma once
#include "accel/config.h"
#include "accel/entry_queue.h"
#include "accel/job_line.h"
#include "core/margins.h"

/* An implementation puts this first in its own struct. accel.c checks and keeps the jobs, which
 * have been through core_job_normalize, and frees a job's place when its result has been polled. */
typedef struct accel_device accel_device;
struct accel_device {
    void (*close)(accel_device *self);
    void (*load)(accel_device *self, const core_weights *weights, const core_margins *margins);
    void (*forget)(accel_device *self);
    void (*submit)(accel_device *self, const core_job *job);
    void (*cancel)(accel_device *self, const core_job *job); /* at most once for a job */
    int (*poll)(accel_device *self, core_result *results, int max_results);
    void (*give_entry)(accel_device *self, const core_entry *entry);
    /* As many as fit in a frame. */
    void (*give_residuals)(accel_device *self, const core_residual *residuals, int count);
    bool (*take_news)(accel_device *self, error_message *news); /* may be NULL */
    void (*read_meter)(accel_device *self,
                       accel_meter *meter); /* NULL: it runs on this processor */
    const time_source *clock;               /* NULL unless time is simulated */
    int64_t job_interval_ns;
    int slots, queue_length;
    int cycles_per_poll;
    uint32_t bitstream;
    void (*send)(accel_device *self);    /* NULL if nothing waits for a poll to be sent */
    void (*abandon)(accel_device *self); /* every job has been cancelled; may be NULL */
    bool has_small_core;  /* then all its cores are given weights that a small one can use */
    entry_queue reported; /* which a poll adds to */
};

status usb_boards_open(const accel_config *config, accel_device **opened, error_message *error);
status core_pool_open(const accel_config *config, accel_device **opened, error_message *error);
status virtual_board_open(const accel_config *config, accel_device **opened, error_message *error);

typedef struct {
    int cycles_per_poll; /* about half a millisecond's worth */
    status (*open)(const accel_config *config, entry_queue *reported, void **core,
                   error_message *error);
    void (*close)(void *core);
    /* These two come with every slot idle. */
    void (*load)(void *core, const core_weights *weights, const core_margins *margins);
    void (*forget)(void *core);
    /* The slot is idle. The job has been through core_job_normalize, and outlives its run. */
    void (*start)(void *core, int slot, const core_job *job);
    void (*cancel)(void *core, int slot); /* at most once for a job */
    void (*give_entry)(void *core, const core_entry *entry);
    void (*give_residuals)(void *core, const core_residual *residuals, int count);
    /* Runs for `cycles`, a multiple of CORE_SLOTS. Returns a bit for each slot whose job has
     * ended, with its result in that slot's place. */
    unsigned (*run)(void *core, int cycles, core_result results[CORE_SLOTS]);
} accel_backend;

extern const accel_backend accel_model_backend;

/* Defined in sim/, which depends on this folder. Its address is NULL in a program that is not
 * linked with that library. */
extern const accel_backend accel_sim_backend __attribute__((weak));
