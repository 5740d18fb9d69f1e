#include "lab/shadow.h"

static void expect(core_watcher *watcher, int slot, uint16_t tag) {
    shadow_core *self = (shadow_core *)watcher;
    self->next[slot] = &self->jobs[tag];
    self->jobs[tag].slot = slot;
}

static void report(void *context, const core_entry *entry) {
    shadow_core *self = context;
    if (self->drops_report || self->reported.count == ENTRY_QUEUE_LENGTH)
        return;
    self->reporters[(self->reported.first + self->reported.count) % ENTRY_QUEUE_LENGTH] =
        self->tag_in_turn;
    entry_queue_add(&self->reported, entry);
}

static bool are_alike(const core_turn *a, const core_turn *b) {
    return a->is_searching == b->is_searching && a->holder == b->holder && a->nodes == b->nodes &&
           a->ply == b->ply && a->depth == b->depth && a->key == b->key && a->eval == b->eval &&
           a->best == b->best && a->moves_counted == b->moves_counted &&
           a->has_answer == b->has_answer && a->answer == b->answer;
}

/* The RTL shows the job's nodes as of this slot's last turn, and its crew has counted since. */
static void compare(const shadow_core *self, int slot, core_turn seen,
                    turn_difference *difference) {
    core_turn expected = core_model_turn(&self->model->slots[slot]);
    seen.number = expected.number;
    expected.nodes = expected.is_searching ? self->nodes_seen[slot] : 0;
    if (!difference->is_found && !are_alike(&expected, &seen))
        *difference = (turn_difference){true, expected, seen};
}

static void start(shadow_core *self, shadow_job *job) {
    self->next[job->slot] = NULL;
    job->has_started = true;
    core_model_start(&self->model->slots[job->slot], &job->job);
}

static void take_turns(shadow_core *self, shadow_job *job, int slot, int64_t turns) {
    const core_model_slot *holder = &self->model->slots[job->slot];
    self->tag_in_turn = job->job.tag;
    core_model_run(&self->model->slots[slot], turns);
    self->nodes_seen[slot] = (uint32_t)holder->result.nodes;
    job->has_ended = !holder->job;
    job->last_slot = slot;
    if (job->has_ended)
        job->result = holder->result;
}

static void see(core_watcher *watcher, int slot, const core_turn *turn, core_arrivals arrivals) {
    shadow_core *self = (shadow_core *)watcher;
    if (!self->model)
        return;
    core_entry entry;
    if (arrivals.takes_entry && entry_queue_take(&self->given, &entry))
        core_model_take_entry(self->model, &entry);
    if (arrivals.takes_residual && self->residuals_taken < self->residuals_given)
        core_model_take_residual(self->model,
                                 self->residuals[self->residuals_taken++ % SHADOW_ADVICE_MAX]);
    if (arrivals.starts && self->next[slot])
        start(self, self->next[slot]);

    core_model_slot *modelled = &self->model->slots[slot];
    if (!modelled->holder) {
        shadow_job *last = self->running[slot];
        /* The rest of a crew learns a turn late that its job has ended. */
        if (self->compares_turns && last && turn->is_searching && slot == last->last_slot)
            compare(self, slot, *turn, &last->turn);
        if (!arrivals.is_replying)
            core_model_join(modelled);
        return;
    }
    shadow_job *job = self->running[slot] = &self->jobs[modelled->work->tag];
    uint64_t number = modelled->holder->result.cycles;
    if (self->last_traced && turn->is_searching)
        watcher->pauses_trace = number + 1 < self->first_traced || number >= self->last_traced;
    if (self->compares_turns) {
        compare(self, slot, *turn, &job->turn);
        /* A slot in the wrong crew spoils that job too. */
        shadow_job *seen = turn->holder ? self->running[__builtin_ctz(turn->holder)] : NULL;
        if (seen)
            compare(self, slot, *turn, &seen->turn);
    }
    if (arrivals.is_cancelled && job->is_cancelled)
        core_model_cancel(modelled->holder);
    self->drops_report = arrivals.drops_report;
    take_turns(self, job, slot, 1);
}

void shadow_begin(shadow_core *self) {
    self->watcher = (core_watcher){.expect = expect, .see = see};
}

void shadow_follow_with(shadow_core *self, core_model *model) {
    self->model = model;
    self->model->report = report;
    self->model->context = self;
}

bool shadow_give_entry(shadow_core *self, const core_entry *entry) {
    if (self->given.count == SHADOW_ADVICE_MAX)
        return false;
    entry_queue_add(&self->given, entry);
    return true;
}

bool shadow_give_residual(shadow_core *self, core_residual residual) {
    if (self->residuals_given - self->residuals_taken == SHADOW_ADVICE_MAX)
        return false;
    self->residuals[self->residuals_given++ % SHADOW_ADVICE_MAX] = residual;
    return true;
}

bool shadow_take_report(shadow_core *self, core_entry *entry, int *tag) {
    *tag = self->reporters[self->reported.first];
    return entry_queue_take(&self->reported, entry);
}

void shadow_finish(shadow_core *self, shadow_job *job) {
    if (!job->has_started)
        start(self, job);
    if (job->has_ended)
        return;
    if (self->compares_turns)
        compare(self, job->slot, (core_turn){0}, &job->turn);
    take_turns(self, job, job->slot, INT64_MAX);
}
