/* The command line of `zaffre match`, checked and turned into options. */
#pragma once
#include <limits.h>

#include "match/match.h"
#include "match/uci_player.h"

typedef struct {
    const char *name; /* NULL to use the engine's own */
    /* Its settings are our defaults, then those for both engines, then its own. */
    uci_config config;
    bool has_virtual_clock;
    int first_shared_setting, first_own_setting;
} match_entrant;

/* It points into itself and into argv. */
typedef struct {
    match_entrant entrants[MATCH_PLAYERS];
    match_options match;
    opening_options openings;
    sprt_test sprt;
    const char *journal_path, *pgn_path, *log_path, *event;
    bool json, quiet;

    char own_command[2 * PATH_MAX];
    char accel_setting[64], ranks_setting[32], node_setting[32], board_settings[MATCH_PLAYERS][32];
} match_request;

/* As flags_parse. `request` starts zeroed. */
bool match_flags_parse(int argc, char **argv, match_request *request, int *exit_status);

/* Everything that decides how games go, as lines for the archive. The caller frees it. NULL when
 * memory runs out. */
char *match_flags_settings(const match_request *request);
