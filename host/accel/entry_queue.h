/* Entries that wait their turn, oldest first. Starts zeroed. */
#pragma once
#include "core/advice.h"

enum { ENTRY_QUEUE_LENGTH = 1024 };

typedef struct {
    int first, count;
    core_entry entries[ENTRY_QUEUE_LENGTH];
} entry_queue;

/* A full queue drops it. `queue` is an entry_queue, so that this can be a callback. */
static inline void entry_queue_add(void *queue, const core_entry *entry) {
    entry_queue *self = queue;
    if (self->count < ENTRY_QUEUE_LENGTH)
        self->entries[(self->first + self->count++) % ENTRY_QUEUE_LENGTH] = *entry;
}

static inline bool entry_queue_take(entry_queue *self, core_entry *entry) {
    if (self->count == 0)
        return false;
    *entry = self->entries[self->first];
    self->first = (self->first + 1) % ENTRY_QUEUE_LENGTH;
    self->count--;
    return true;
}
