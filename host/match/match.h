/* A match between two players: pairs of games on the same opening, several at a time. */
#pragma once
#include <stdatomic.h>

#include "match/archive.h"
#include "match/openings.h"
#include "match/play.h"

enum { MATCH_MAX_CONCURRENCY = 256 };

/* Safe to change from a signal handler. */
typedef struct {
    atomic_bool stop; /* drops the games in play; the match sets it too, when it ends early */
    /* Add one when this process wakes from being suspended. A game that was then in play and ends
     * in a fault is played again, since its clocks are not to be believed. */
    atomic_int suspensions;
} match_control;

typedef struct {
    int games; /* those already in the tally included */
    int concurrency;
    player_limits limits[MATCH_PLAYERS];
    adjudication rules;
    int64_t margin_ns;
    const sprt_test *sprt; /* ends the match once it decides; may be NULL */
    const opening_set *openings;
    match_archive *archive; /* may be NULL */
    match_control *control;

    /* Each of the `concurrency` tables calls this from its own thread for its two players, and
     * closes them when it is done. Table 0 is the caller's thread. */
    status (*open_player)(void *context, int table, int which, player **opened,
                          error_message *error);
    /* Follows each game, once it is stored and tallied; one call at a time. May be NULL. */
    void (*on_game)(void *context, int index, const game_record *game);
    void *context;
} match_options;

/* Plays the games that `tally` lacks. A stop is not a failure. After a failure, such as a full disk
 * or an engine that no longer starts, the tally and the archive hold the games before it. */
status match_run(const match_options *options, match_tally *tally, error_message *error);

/* Whether every game is played, or the SPRT has decided. */
bool match_is_finished(const match_options *options, const match_tally *tally);
