/* A team in other processes, which this one launches, watches and starts again if a rank is lost.
 * The calls are those of team.h. */
#pragma once
#include "engine/team.h"

typedef struct remote remote;

/* The ranks start when it is first configured. NULL when memory runs out. */
remote *remote_create(int rank_count);
void remote_destroy(remote *self); /* takes NULL */

status remote_configure(remote *self, const engine_options *options, const eval_weights *weights,
                        error_message *error);
status remote_new_game(remote *self, error_message *error);

/* Hears from every rank, and starts them again if one is missing. */
status remote_prepare(remote *self, error_message *error);

/* Gives a searched move in time, whatever becomes of the ranks: if need be this process searches
 * alone, and result->news says so. Fails only if it has no memory for that. */
status remote_search(remote *self, const game_state *game, const search_limits *limits,
                     const search_listener *listener, search_result *result, error_message *error);
