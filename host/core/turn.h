/* A slot's state as a turn begins, which is where the RTL and its model can be compared. */
#pragma once
#include <stdbool.h>
#include <stdint.h>

/* All but the first two are 0 unless it is searching: not while it loads, nor once it has ended. */
typedef struct {
    uint32_t number; /* turns that the job has taken so far */
    bool is_searching;
    uint32_t nodes;
    /* The node that it stands on */
    int ply, depth;
    uint32_t key;
    int eval, best, moves_counted;
    /* What the last move brought back, if it has been searched to its end */
    bool has_answer;
    int answer;
} core_turn;

/* Hears of each turn of each slot of a simulated core. */
typedef struct core_watcher core_watcher;
struct core_watcher {
    void (*see)(core_watcher *self, int slot, const core_turn *turn);
    bool pauses_trace; /* the watcher may change it at any turn */
};
