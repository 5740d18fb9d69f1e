/* An engine in this process as a player. */
#pragma once
#include "engine/engine.h"
#include "match/player.h"

typedef struct {
    player base;
    engine *own; /* the caller's to close */
} local_player;

local_player local_player_of(engine *own);
