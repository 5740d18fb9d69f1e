/* A match between UCI engines, from its plan to its last game. */
#pragma once
#include "match/tables.h"

typedef struct {
    void (*on_note)(void *context, const error_message *note);          /* the note may be empty */
    void (*on_game)(void *context, int index, const game_record *game); /* as in tables_options */
    void *context;
} match_listener;

/* How the match stands. */
typedef struct {
    const match_plan *plan;
    const char *names[MATCH_MAX_ENGINES];
    match_tally tally;
    int resumed_games;
    int openings, skipped_openings; /* in the file */
} match_state;

typedef struct engine_match engine_match;

/* Reads the openings, tries the engines and replays the journal, so that bad input shows before a
 * game is played. STATUS_END if it was stopped. `plan` and `control` must outlive the match, and
 * the same thread must play and close it. */
status match_open(const match_plan *plan, const match_listener *listener, match_control *control,
                  engine_match **opened, error_message *error);
void match_close(engine_match *match); /* takes NULL */

/* As tables_play. */
status match_play(engine_match *match, error_message *error);

/* While games are in play, read it only from on_game. */
const match_state *match_current_state(const engine_match *match);
