/* Plays one game between two players, with clocks and a referee. */
#pragma once
#include "match/player.h"
#include "match/referee.h"

/* A fixed time per move is no clock, and engines overshoot it a little. Past this, one forfeits. */
enum { MOVETIME_SLACK_MS = 1000 };

typedef struct {
    player *players[COLORS]; /* prepared */
    const player_limits *limits[COLORS];
    adjudication rules;
    int64_t margin_ns; /* how far past its clock a player may go */
} game_setup;

/* Plays on from the end of `game`. False if a player was cancelled before the game ended. */
bool play_game(const game_setup *setup, game_record *game);
