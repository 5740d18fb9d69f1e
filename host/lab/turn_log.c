#include "lab/turn_log.h"

#include <stdlib.h>
#include <string.h>

static void see(core_watcher *watcher, int slot, const core_turn *turn) {
    turn_log *log = (turn_log *)watcher;
    if (log->last_traced)
        watcher->pauses_trace = turn->number < log->first_traced || turn->number > log->last_traced;
    if (turn->number >= TURN_LOG_TURNS)
        return;
    log->turns[slot][turn->number] = *turn;
    if (turn->number >= log->ends[slot])
        log->ends[slot] = turn->number + 1;
}

turn_log *turn_log_create(void) {
    turn_log *log = calloc(1, sizeof *log);
    if (log)
        log->watcher.see = see;
    return log;
}

static bool are_alike(const core_turn *a, const core_turn *b) {
    return a->is_searching == b->is_searching && a->nodes == b->nodes && a->ply == b->ply &&
           a->depth == b->depth && a->key == b->key && a->eval == b->eval && a->best == b->best &&
           a->moves_counted == b->moves_counted && a->has_answer == b->has_answer &&
           a->answer == b->answer;
}

static void compare(const turn_log *log, int slot, const core_model_slot *model,
                    turn_difference *difference) {
    core_turn expected = core_model_turn(model);
    if (difference->is_found || expected.number >= TURN_LOG_TURNS)
        return;
    core_turn seen = log->turns[slot][expected.number];
    seen.number = expected.number;
    if (!are_alike(&expected, &seen))
        *difference = (turn_difference){true, expected, seen};
}

void turn_log_follow(const turn_log *log, int slot, core_model_slot *model, int64_t turns,
                     turn_difference *difference) {
    for (; turns > 0 && model->job; turns--) {
        core_model_run(model, 1);
        compare(log, slot, model, difference);
    }
}

void turn_log_clear(turn_log *log, int slot) {
    memset(log->turns[slot], 0, log->ends[slot] * sizeof(core_turn));
    log->ends[slot] = 0;
}
