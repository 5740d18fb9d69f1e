/* A team in other processes, which this one launched: the calls of team.h, over the launcher's
 * socket. A call that finds the ranks gone closes the socket, and fails. */
#pragma once
#include "cluster/launcher.h"
#include "engine/team.h"

status remote_configure(launched_ranks *ranks, const engine_options *options,
                        const eval_weights *weights, error_message *error);
status remote_new_game(launched_ranks *ranks, error_message *error);

/* Does nothing but find out whether the ranks are still there. */
status remote_check(launched_ranks *ranks, error_message *error);

/* On failure, result->best is the last first line that was reported, if there was one. */
status remote_search(launched_ranks *ranks, const game_state *game, const search_limits *limits,
                     const search_listener *listener, search_result *result, error_message *error);

/* The other end, for every launched rank. Returns when the socket closes. */
status remote_serve(const char *socket_path, error_message *error);
