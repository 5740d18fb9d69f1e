/* The calls of team.h, made on launched ranks over their channel. If they are lost, or miss the
 * channel's deadline, the call fails and the channel has trouble. */
#pragma once
#include "cluster/channel.h"
#include "engine/options.h"
#include "eval/eval.h"
#include "search/search.h"
#include "search/settings.h"

status remote_call_configure(channel *line, const engine_options *options,
                             const eval_weights *weights, error_message *error);
bool remote_call_new_game(channel *line);
bool remote_call_roll(channel *line);

/* What has passed between one search's listener and the ranks. It outlasts them. */
typedef struct {
    search_listener listener;
    search_signal signal;   /* the last that the listener gave */
    int64_t clock_start_ns; /* when the search began, or its pondering was a hit */
    search_report best;     /* the deepest first line so far */
} search_relay;

/* Asks the listener for a signal, and returns whether it has a new one. */
bool search_relay_listen(search_relay *relay);

/* Sets its own deadline, by the limits and any signal to stop. If it fails and the channel has no
 * trouble, the ranks are late, and still owe their result. */
bool remote_call_search(channel *line, const game_state *game, const search_limits *limits,
                        const search_settings *settings, search_relay *relay,
                        search_result *result);

/* Takes such a late result, and drops it. */
bool remote_call_catch_up(channel *line);
