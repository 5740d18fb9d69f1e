/* Plays the games of a plan, several at a time: each table is a thread with engines of its own. */
#pragma once
#include <stdatomic.h>

#include "match/archive.h"
#include "match/roster.h"

/* Safe to change from a signal handler. */
typedef struct {
    atomic_bool stop; /* drops the games in play; the match sets it too, when it ends early */
    /* Add one when this process wakes from being suspended. A game that was then in play and ends
     * in a fault is played again, since its clocks are not to be believed. */
    atomic_int suspensions;
} match_control;

typedef struct {
    const match_plan *plan;
    const opening_set *openings;
    match_roster *roster;
    match_archive *archive;
    match_control *control;
    /* Follows each game, once it is stored and tallied; one call at a time. */
    void (*on_game)(void *context, int index, const game_record *game);
    void *context;
} tables_options;

/* Plays the games that `tally` lacks. A stop is not a failure. After a failure, such as a full disk
 * or an engine that no longer starts, the tally and the archive hold the games before it. */
status tables_play(const tables_options *options, match_tally *tally, error_message *error);
