/* The checkpoint of a network's training. Its numbers lie as in memory, so it is for one machine.
 */
#pragma once
#include <stdio.h>

#include "base/error.h"

enum { SNAPSHOT_SETTINGS_BYTES = 256 };

typedef struct {
    void *bytes;
    size_t length;
} snapshot_part;

typedef struct {
    const char *path;
    char settings[SNAPSHOT_SETTINGS_BYTES]; /* one line; a run with others may not go on from it */
    const snapshot_part *parts;
    int part_count;
} snapshot;

status snapshot_save(const snapshot *state, error_message *error);

/* STATUS_END if there is none. On a failure the parts may hold anything. */
status snapshot_load(const snapshot *state, error_message *error);
