/* The C model of one slot of a core: the search of rtl/core, node for node and turn for turn. */
#pragma once
#include "core/model_node.h"
#include "core/turn.h"

enum { CORE_MODEL_HASH_ENTRIES = 1 << CORE_HASH_INDEX_BITS, CORE_MODEL_PLIES = CORE_PLY_MAX + 1 };

typedef struct {
    uint32_t check;
    int16_t score;
    int8_t depth; /* 0 for a free entry */
    uint8_t serial;
    bool is_lower_bound;
    core_model_hint hint;
} core_model_entry;

/* What a turn is spent on, if not on loading a job or entering a node. */
typedef enum {
    CORE_SPENT_LEAVING, /* a node that was not a leaf */
    CORE_SPENT_PASSING,
    CORE_SPENT_ILLEGAL,
    CORE_SPENT_PRUNED, /* a target whose aggressors all are */
    CORE_SPENT_KINDS
} core_spending;

typedef struct {
    const core_model_tables *tables;
    const core_job *job; /* NULL when idle */
    core_result result;
    int load_turns; /* still to take */
    bool is_stopping;
    int ply;
    bool has_answer; /* from the child of the node at `ply` */
    int answer;
    uint32_t keys[CORE_LOOK_BACK + CORE_MODEL_PLIES];
    core_model_node stack[CORE_MODEL_PLIES];

    /* These outlive a job. */
    uint64_t turns_spent[CORE_SPENT_KINDS];
    uint8_t serial;
    core_model_history history[COLORS];
    core_model_hint killers[CORE_MODEL_PLIES];
    core_model_entry hash[CORE_MODEL_HASH_ENTRIES];
} core_model_slot;

void core_model_tables_fill(core_model_tables *tables, const core_weights *weights);

/* Clears what earlier jobs taught. It comes before the first job too. */
void core_model_forget(core_model_slot *slot, const core_model_tables *tables);

/* The slot is idle. The job has been through core_job_normalize, and outlives its run. */
void core_model_start(core_model_slot *slot, const core_job *job);
void core_model_cancel(core_model_slot *slot);

/* Takes up to `turns` turns, and returns how many. When the job ends, slot->job becomes NULL and
 * slot->result is complete. */
int64_t core_model_run(core_model_slot *slot, int64_t turns);

/* The state in which its next turn begins. */
core_turn core_model_turn(const core_model_slot *slot);
