/* The engine's seat at the board: a child process spoken to in UCI, without ever waiting for it.
 * The owner polls the seat whenever its descriptor has input, and a few times a second. */
#pragma once
#include <jansson.h>

#include "chess/notation.h"
#include "engine/uci_client.h"

typedef enum {
    SEAT_EMPTY,
    SEAT_PREPARING,
    SEAT_IDLE,
    SEAT_THINKING,
    SEAT_PONDERING,
    SEAT_STOPPING, /* its move is not wanted */
    SEAT_ANSWERED,
    SEAT_FAILED, /* the engine has died, hung or lost a rank, and has been ended */
} seat_state;

/* How the engine is to play. */
typedef struct {
    int elo; /* 0 for full strength */
    bool is_chess960;
} seat_manner;

/* Zeroed, it is empty. */
typedef struct {
    seat_state state;
    error_message fault;
    json_t *thought; /* of the last search: see thought.h */
    json_t *ranks;   /* the latest counters, or NULL after a move that took no search */
    unsigned lines_heard;
    char best_move[MOVE_TEXT_BYTES], expected_reply[MOVE_TEXT_BYTES];

    seat_manner manner;
    uci_client *client;
    int64_t heard_ns;
} seat;

/* For an empty or failed seat. */
void seat_start(seat *engine, const char *const *command);
void seat_close(seat *engine);

void seat_poll(seat *engine);
int seat_descriptor(const seat *engine); /* -1 if there is none */

/* Blocks until the engine says something, or for a moment; then polls. */
void seat_wait(seat *engine);

/* For an idle seat. The commands end in newlines. */
void seat_new_game(seat *engine, seat_manner manner);
void seat_go(seat *engine, const char *position_command, const char *go_command);

void seat_ponder_hit(seat *engine);

/* Drops any search or answer. The seat is idle again soon. */
void seat_cancel(seat *engine);

/* Ends the engine, for this reason. */
void seat_fail(seat *engine, const char *reason);
