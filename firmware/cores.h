/* The cores' state: which are sound, what weights they hold, and whether they take jobs. */
#pragma once
#include "hardware.h"

typedef struct {
    int count;
    uint32_t fenced; /* a bit for each core that failed its self-test */
    bool are_running;
    uint32_t weights_loaded; /* entries */
    uint32_t weights_checksum;
    uint32_t hangs;

    uint32_t last_round;               /* of the watchdog, in ticks */
    uint32_t pinged;                   /* by core */
    uint16_t stopping[LINK_CORES_MAX]; /* the slots that had a cancel to answer in that round */
} core_set;

/* Drops all jobs and the weights, and fences off the cores that fail. */
void cores_test(core_set *cores);

/* Takes the rest of a frame of weights from the mail, if it is the first frame, which stops the
 * cores, or the next in order. Returns whether it did. */
bool cores_load(core_set *cores, uint32_t header);

/* Drops all jobs and clears the slots' tables. Runs only if the weights are whole, and these. */
void cores_start(core_set *cores, uint32_t checksum);

/* Pauses the dispatcher between frames, so that the firmware may write to a core or the link. */
void cores_hold(core_set *cores);
void cores_release(const core_set *cores);

/* Call often. A core that ignores a cancel or a ping for a whole round counts as hung. */
void cores_watch(core_set *cores);
