/* Anything that picks moves. A player reports how long it took, so it may run on simulated time. */
#pragma once
#include "match/game_clock.h"
#include "match/game_record.h"

#define PLAYER_UNTIMED INT64_MAX

/* What bounds a player's moves. Each is off at 0; together, the first reached ends a search. */
typedef struct {
    time_control clock;
    int64_t movetime_ms;
    int64_t nodes;
    int64_t depth;
} player_limits;

typedef struct {
    const game_record *game;
    const game_clock *clocks; /* by colour */
    const player_limits *limits;
    int64_t allowed_ns; /* a later move is of no use; may be PLAYER_UNTIMED */
} move_request;

typedef enum {
    PLAYER_OK,
    PLAYER_TOO_SLOW,
    PLAYER_ILLEGAL_MOVE,
    PLAYER_CRASHED,
    PLAYER_HUNG,
    PLAYER_CANCELLED, /* told to stop from outside; no one's fault */
} player_outcome;

/* An implementation puts this first in its own struct. Calls block; one thread at a time. */
typedef struct player player;
struct player {
    /* Comes before each game, off the clock. Brings the player back after any outcome but
     * PLAYER_OK; failing that, no more games can be played. */
    status (*prepare)(player *self, error_message *error);
    player_outcome (*new_game)(player *self, error_message *detail);
    /* Fills in all of `move` but left_ns. With PLAYER_OK the move is legal. */
    player_outcome (*choose_move)(player *self, const move_request *request, move_record *move,
                                  error_message *detail);
    void (*close)(player *self);
};
