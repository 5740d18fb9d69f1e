/* Saves a fit in progress exactly, so that a resumed run ends with the same weights. */
#pragma once
#include "tune/fit.h"

typedef struct {
    uint64_t fingerprint; /* of the run's input and options */
    int round;
    fit_state fit;
} checkpoint;

/* Replaces the file whole or not at all. */
status checkpoint_save(const char *path, const checkpoint *saved, error_message *error);

/* STATUS_BAD_INPUT if the file is damaged, or from another release. */
status checkpoint_load(const char *path, checkpoint *saved, error_message *error);
