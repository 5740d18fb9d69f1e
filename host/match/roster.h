/* The engines of a match as processes: their names, their log, and a player for any table. */
#pragma once
#include "match/plan.h"

/* Starts zeroed. */
typedef struct {
    const match_plan *plan;
    const atomic_bool *stop;
    uci_log log;
    char names[MATCH_MAX_ENGINES][UCI_NAME_BYTES + 16];
    player *waiting[COLORS]; /* the first two engines, kept from the opening for table 0 */
} match_roster;

/* Starts each engine once, to learn its name and check its options before a game is played. If
 * only some have a shared option, `message` holds a note. STATUS_END if `stop` was set. */
status roster_open(match_roster *roster, const match_plan *plan, const atomic_bool *stop,
                   error_message *message);
void roster_close(match_roster *roster); /* after a failure to open it too */

/* Table 0 must be the thread that opened the roster. The caller closes the player. */
status roster_seat(match_roster *roster, int table, int engine, player **seated,
                   error_message *error);

/* STATUS_FAILED once a line of the log has been lost. */
status roster_check_log(const match_roster *roster, error_message *error);
