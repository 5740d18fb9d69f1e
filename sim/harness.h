/* A Verilated core behind C calls: words in, clock, words out. */
#pragma once
#include <stdbool.h>
#include <stdint.h>

#include "core/turn.h"

#ifdef __cplusplus
extern "C" {
#endif

typedef struct {
    const char *trace_path; /* for a harness that writes waveforms; or NULL */
    uint32_t state_seed;    /* if not 0, registers and memories power up at random */
    uint32_t stall_seed;    /* if not 0, both sides of the link stall at random */
    core_watcher *watcher;  /* for a harness of watched_core.sv; or NULL */
} sim_options;

/* The pointers move on, and the counts down, as words move. */
typedef struct {
    const uint32_t *send;
    int send_count;
    uint32_t *receive;
    int receive_count;
} sim_link;

/* No output depends on an input within the cycle. */
typedef struct {
    bool rst_n, in_valid, out_ready;
    uint32_t in_data;
    bool in_ready, out_valid;
    uint32_t out_data;
    /* The annex's memory */
    bool memory_ready, memory_answers, memory_valid, memory_writes;
    uint32_t memory_address;
    uint64_t read_data, written_data;
} sim_pins;

typedef struct {
    /* Returns a core that has been reset, or NULL if memory runs out. */
    void *(*create)(const sim_options *options);
    void (*destroy)(void *rtl);
    /* Runs until the words wanted have come; with none wanted, until all are sent. Returns false
     * if `cycles` pass first. */
    bool (*exchange)(void *rtl, sim_link *link, int cycles);
    /* Or one clock edge: takes the inputs, and gives the outputs after it. */
    void (*step)(void *rtl, sim_pins *pins);
} sim_harness;

/* The same RTL built three times: code that can trace is slower even when it does not, and
 * Verilator writes one format. */
extern const sim_harness sim_plain_harness, sim_fst_harness, sim_vcd_harness;
extern const sim_harness sim_small_harness; /* a small core, which only the emulator has */

#ifdef __cplusplus
}
#endif
