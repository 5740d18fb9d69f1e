/* The C model of one slot of a core: the search of rtl/core, node for node and turn for turn. */
#pragma once
#include "accel/model_node.h"

enum { MODEL_HASH_ENTRIES = 1 << CORE_HASH_INDEX_BITS, MODEL_PLIES = ACCEL_PLY_MAX + 1 };

typedef struct {
    uint32_t check;
    int16_t score;
    int8_t depth; /* 0 for a free entry */
    uint8_t serial;
    bool is_lower_bound;
    model_hint hint;
} model_entry;

typedef struct {
    const model_tables *tables;
    const accel_job *job; /* NULL when idle */
    accel_result result;
    int load_turns; /* still to take */
    bool is_stopping;
    int ply;
    bool has_answer; /* from the child of the node at `ply` */
    int answer;
    uint32_t keys[CORE_LOOK_BACK + MODEL_PLIES];
    model_node stack[MODEL_PLIES];

    /* These outlive a job. */
    uint8_t serial;
    model_history history[COLORS];
    model_hint killers[MODEL_PLIES];
    model_entry hash[MODEL_HASH_ENTRIES];
} model_slot;

void model_tables_fill(model_tables *tables, const core_weights *weights);

/* Clears what earlier jobs taught. It comes before the first job too. */
void model_forget(model_slot *slot, const model_tables *tables);

/* The slot is idle. The job has been through job_normalize, and outlives its run. */
void model_start(model_slot *slot, const accel_job *job);
void model_cancel(model_slot *slot);

/* Takes up to `turns` turns, and returns how many. When the job ends, slot->job becomes NULL and
 * slot->result is complete. */
int64_t model_run(model_slot *slot, int64_t turns);
