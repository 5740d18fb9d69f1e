/* What stands behind accel.h: a kind of core that runs one job at a time. */
#pragma once
#include "accel/accel.h"

typedef struct {
    int cycles_per_poll; /* about half a millisecond's worth */
    status (*open)(const accel_config *config, void **core, error_message *error);
    void (*close)(void *core);
    void (*load_weights)(void *core, const chip_weights *weights);
    /* The core is idle. The job has been through job_normalize, and outlives its run. */
    void (*start)(void *core, const accel_job *job);
    void (*cancel)(void *core); /* at most once for a job */
    /* Runs for about `cycles`. True, with the result, when the job ends. */
    bool (*run)(void *core, int cycles, accel_result *result);
} accel_backend;

extern const accel_backend accel_model_backend;

/* Defined in sim/, which depends on this folder. Its address is NULL in a program that is not
 * linked with that library. */
extern const accel_backend accel_sim_backend __attribute__((weak));

/* Copies a job with its defaults filled in, its scores clamped and its history cut to what can
 * repeat, so that every back end sees the same one. False if a field is out of range. */
bool job_normalize(const accel_job *job, accel_job *normal);
