/* Plays one game of self-play at a time, with an engine of its own. One per thread. */
#pragma once
#include "chess/pgn.h"
#include "eval/eval.h"

typedef struct selfplay_player selfplay_player;

status selfplay_player_open(const eval_weights *weights, int64_t nodes, selfplay_player **player,
                            error_message *error);
void selfplay_player_close(selfplay_player *player); /* takes NULL */

/* `record` is valid until the next call. `number` counts from 0, and the Round tag from 1. */
status selfplay_player_play(selfplay_player *player, int64_t seed, int64_t number, pgn_game *record,
                            error_message *error);
