/* A slot's state as a turn begins, which is where the RTL and its model can be compared. */
#pragma once
#include <stdbool.h>
#include <stdint.h>

/* All but the first three are 0 unless it is searching: not while it loads, nor once it has ended.
 */
typedef struct {
    uint32_t number; /* turns that the job has taken so far */
    bool is_searching;
    unsigned holder; /* a bit for the slot whose job it loads or searches; 0 if it is idle */
    uint32_t nodes;
    /* The node that it stands on */
    int ply, depth;
    uint32_t key;
    int eval, best, moves_counted;
    /* What the last move brought back, if it has been searched to its end */
    bool has_answer;
    int answer;
} core_turn;

/* What reached the ring during a turn, and so when the model must be given it. */
typedef struct {
    bool starts;       /* the slot's own job */
    bool is_cancelled; /* the job that it searches */
    bool is_replying;  /* and so not yet free to help */
    bool takes_residual, takes_entry, drops_report;
} core_arrivals;

/* Hears of each job that a simulated core is sent, and of each turn, in the ring's order. */
typedef struct core_watcher core_watcher;
struct core_watcher {
    void (*expect)(core_watcher *self, int slot, uint16_t tag);
    void (*see)(core_watcher *self, int slot, const core_turn *turn, core_arrivals arrivals);
    bool pauses_trace; /* the watcher may change it at any turn */
};
