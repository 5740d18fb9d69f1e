/* The model, run in step with a simulated core. It takes each turn as the ring does, and is given
 * jobs, cancels and advice in the turns in which the ring was. So the two agree even on jobs that
 * share the hash table. */
#pragma once
#include "accel/entry_queue.h"
#include "core/model.h"

enum { SHADOW_ADVICE_MAX = 32 }; /* of each kind, on its way to the ring */

typedef struct {
    bool is_found;
    core_turn model, rtl;
} turn_difference;

typedef struct {
    core_job job; /* through core_job_normalize */
    bool is_cancelled, has_started, has_ended;
    int slot;
    int last_slot; /* that took a turn in it */
    core_result result;
    turn_difference turn; /* the first that began otherwise in the two */
} shadow_job;

/* The owner fills in the first part, and leaves the rest zero. */
typedef struct {
    core_watcher watcher; /* first, so that its functions can find the rest */
    shadow_job *jobs;     /* by tag */
    bool compares_turns;
    /* If not 0, the trace pauses before the first of these turns and after the last. */
    uint32_t first_traced, last_traced;

    core_model *model;
    shadow_job *next[CORE_SLOTS], *running[CORE_SLOTS];
    uint32_t nodes_seen[CORE_SLOTS];
    bool drops_report;
    entry_queue given, reported;
    int reporters[ENTRY_QUEUE_LENGTH]; /* the tags, in the places of `reported` */
    int tag_in_turn;
    int residuals_given, residuals_taken;
    core_residual residuals[SHADOW_ADVICE_MAX];
} shadow_core;

/* The first comes before the core is opened, and the second before it is given anything. */
void shadow_begin(shadow_core *self);
void shadow_follow_with(shadow_core *self, core_model *model);

/* Each notes what the core is about to be given. False, and it must not be, if too much is on its
 * way already. */
bool shadow_give_entry(shadow_core *self, const core_entry *entry);
bool shadow_give_residual(shadow_core *self, core_residual residual);

/* The next entry that the core should report, and whose it is. False if there is none. */
bool shadow_take_report(shadow_core *self, core_entry *entry, int *tag);

/* Lets the model end a job by itself, if the core has answered it too soon or never will. */
void shadow_finish(shadow_core *self, shadow_job *job);
