/* The ranks that this process belongs to, perhaps only itself, with what each needs for a search.
 * Rank 0 makes the calls, and passes them on to the others. */
#pragma once
#include "cluster/cluster.h"
#include "engine/options.h"
#include "search/root/searcher.h"

typedef struct team team;

/* With `join`, the team is all the ranks that were launched together; on any but rank 0 this call
 * then serves until the team is closed, and returns STATUS_END. Configure before searching. */
status team_open(bool join, team **opened, error_message *error);
void team_close(team *self); /* takes NULL */

int team_size(const team *self);

/* Ignores options->ranks. If it fails on any rank, all stay as they were. */
status team_configure(team *self, const engine_options *options, const eval_weights *weights,
                      error_message *error);
void team_new_game(team *self);
void team_roll_call(team *self); /* returns once every rank has answered */
void team_search(team *self, const game_state *game, const search_limits *limits,
                 const search_listener *listener, search_result *result);
