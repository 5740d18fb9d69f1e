/* An engine as it is entered in a match: how it is started, set up and limited. */
#pragma once
#include <limits.h>

#include "engine/uci_client.h"
#include "match/player.h"

enum { ENTRANT_OWN_SETTINGS = 5, ENTRANT_MAX_OPTIONS = 256 };

typedef struct {
    const char *const *items; /* "NAME=VALUE", or a button's "NAME" */
    int count;                /* up to ENTRANT_MAX_OPTIONS */
} option_list;

/* What is asked of it; NULL or 0 asks nothing. The text must outlive the entrant. */
typedef struct {
    const char *name;    /* in place of the engine's own */
    const char *command; /* in place of this program */
    const char *accel;   /* this and `ranks` are for this program only */
    int64_t ranks;
    const char *board; /* the link of a virtual board */
    int64_t node_ns;
    bool is_chess960;
    option_list shared_options, own_options;
    int64_t timeout_ns;
    player_limits limits;
} entry_form;

/* It points into itself. */
typedef struct {
    const char *name; /* NULL to use the engine's own */
    player_limits limits;
    bool has_virtual_clock;
    /* Its settings are defaults that it may lack, then the shared ones, then its own. */
    uci_config config;
    int first_shared_setting, first_own_setting;

    char own_program[PATH_MAX], own_command[2 * PATH_MAX], ranks_flag[32];
    const char *own_words[3];
    int made_count;
    char made_settings[ENTRANT_OWN_SETTINGS][64];
} match_entrant;

/* `entrant` starts zeroed. */
status entrant_enter(match_entrant *entrant, const entry_form *form, error_message *error);
