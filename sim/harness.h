/* A Verilated core behind C calls: words in, clock, words out. */
#pragma once
#include <stdbool.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

typedef struct {
    const char *trace_path; /* for sim_traced_harness */
    uint32_t state_seed;    /* if not 0, registers and memories power up at random */
    uint32_t stall_seed;    /* if not 0, both sides of the link stall at random */
} sim_options;

/* The pointers move on, and the counts down, as words move. */
typedef struct {
    const uint32_t *send;
    int send_count;
    uint32_t *receive;
    int receive_count;
} sim_link;

typedef struct {
    /* Returns a core that has been reset, or NULL if memory runs out. */
    void *(*create)(const sim_options *options);
    void (*destroy)(void *rtl);
    /* Runs until the words wanted have come; with none wanted, until all are sent. Returns false
     * if `cycles` pass first. */
    bool (*exchange)(void *rtl, sim_link *link, int cycles);
} sim_harness;

/* The same RTL built twice, because code that can trace is slower even when it does not. */
extern const sim_harness sim_plain_harness, sim_traced_harness;

#ifdef __cplusplus
}
#endif
