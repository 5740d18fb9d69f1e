/* The C model of a core: the search of rtl/core, node for node and turn for turn. Jobs that share
 * give the RTL's answers only if their slots take turns one by one, as the ring has them. */
#pragma once
#include "core/model_slot.h"
#include "core/turn.h"

/* Comes before the first job, and forgets too. */
void core_model_load(core_model *core, const core_weights *weights, const core_margins *margins);

/* Clears what earlier jobs and advice taught. */
void core_model_forget(core_model *core);

void core_model_take_entry(core_model *core, const core_entry *entry);
void core_model_take_residual(core_model *core, core_residual residual);

/* The slot holds no job, and stops helping. The job has been through core_job_normalize, and
 * outlives its run. */
void core_model_start(core_model_slot *slot, const core_job *job);
void core_model_cancel(core_model_slot *holder);

/* The turn of an idle slot. It joins a job that takes help, or returns false if there is none. */
bool core_model_join(core_model_slot *slot);

/* Takes up to `turns` turns, and returns how many. When the job ends its whole crew is idle, its
 * holder's `job` is NULL, and that slot's `result` is complete. */
int64_t core_model_run(core_model_slot *slot, int64_t turns);

/* The state in which its next turn begins. */
core_turn core_model_turn(const core_model_slot *slot);
