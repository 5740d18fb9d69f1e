/* A UCI engine in a child process, as a player. After a fault it is killed, and `prepare` starts it
 * again. The engine dies with the thread that started it. */
#pragma once
#include <stdatomic.h>

#include "match/player.h"

enum { UCI_MAX_SETTINGS = 600, UCI_NAME_BYTES = 128 };

/* What it points to must outlive the player. */
typedef struct {
    const char *command; /* split as by process_split_command */
    /* "NAME=VALUE" or a button's "NAME", sent in this order. One that the engine does not offer is
     * left out: see uci_player_took. */
    const char *settings[UCI_MAX_SETTINGS];
    int setting_count;
    /* It says with each move how long that took on its virtual clock, and is charged that time. */
    bool has_virtual_clock;
    int64_t timeout_ns;      /* for any answer that no clock bounds */
    const atomic_bool *stop; /* cancels a wait within 100 ms; may be NULL */
    FILE *log;               /* receives every line both ways; may be NULL */
    char log_label[24];
} uci_config;

/* Starts the engine and sets its options. STATUS_END if it was cancelled. */
status uci_player_open(const uci_config *config, player **opened, error_message *error);

/* The name that the engine gave, or else its program's. */
const char *uci_player_name(const player *self);

/* Whether the engine offers the option that settings[index] names. */
bool uci_player_took(const player *self, int index);
