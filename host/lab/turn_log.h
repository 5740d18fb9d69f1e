/* The turns that each slot of a simulated core has taken for its present job. */
#pragma once
#include "core/model.h"

enum { TURN_LOG_TURNS = 8192 }; /* of one job; later ones are not compared */

typedef struct {
    core_watcher watcher; /* first, so that its function can find the rest */
    /* If not 0, the trace pauses before the first of these turns and after the last. */
    uint32_t first_traced, last_traced;
    uint32_t ends[CORE_SLOTS];
    core_turn turns[CORE_SLOTS][TURN_LOG_TURNS];
} turn_log;

typedef struct {
    bool is_found;
    core_turn model, rtl;
} turn_difference;

turn_log *turn_log_create(void); /* NULL when memory runs out; free it with free */

/* Lets the model take up to `turns` turns, as core_model_run does, and notes the first that begins
 * otherwise than the slot's did. */
void turn_log_follow(const turn_log *log, int slot, core_model_slot *model, int64_t turns,
                     turn_difference *difference);

/* Makes way for the slot's next job. */
void turn_log_clear(turn_log *log, int slot);
