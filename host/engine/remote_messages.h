/* What passes between a program and rank 0 of the ranks that it launched. */
#pragma once
#include "base/error.h"
#include "cluster/channel.h"

/* Both ends are one program, so a message is its kind and then structs as they lie in memory. */
typedef enum {
    REMOTE_CONFIGURE, /* engine_options, eval_weights; answered by REMOTE_DONE */
    REMOTE_NEW_GAME,  /* answered by REMOTE_DONE */
    REMOTE_ROLL_CALL, /* likewise */
    REMOTE_SEARCH,    /* game_state, search_limits; answered by reports and a result */
    REMOTE_STOP,
    REMOTE_PONDER_HIT,
    REMOTE_DONE,   /* remote_verdict */
    REMOTE_REPORT, /* search_report */
    REMOTE_PULSE,  /* remote_pulse, then search_counters for each rank */
    REMOTE_RESULT, /* search_result */
} remote_message;

typedef struct {
    status result;
    error_message error;
} remote_verdict;

typedef struct {
    int64_t ranks, elapsed_ns;
} remote_pulse;

static inline bool remote_send(channel *line, remote_message kind, const void *body, size_t bytes) {
    return channel_send(line, &kind, sizeof kind) && channel_send(line, body, bytes);
}
