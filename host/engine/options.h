/* The engine's options: as values, and by the names that UCI and `--set` use. */
#pragma once
#include <stdio.h>

#include "accel/accel.h"
#include "search/settings.h"

enum { HASH_MAX_MB = 1 << 20, OPTION_PATH_BYTES = 1024 };

/* A plain value, so it can go to another rank. */
typedef struct {
    accel_kind accelerator;
    int cores;        /* for each rank */
    board_link board; /* not BOARD_LINK_NONE: the model stands for a board, on a virtual clock */
    int board_mhz, board_slots;
    int ranks;
    int hash_mb;                 /* for each host */
    bool ponder;                 /* only tells a GUI that `go ponder` works */
    bool is_chess960, shows_wdl; /* only change how UCI reads and writes */
    search_settings search;
    char board_serials[BOARD_SERIALS_BYTES]; /* as in usb_config */
    bool use_network; /* unless the engine has been given weights, or plays at a level */
    char network_path[OPTION_PATH_BYTES]; /* empty for the built-in network */
    bool own_book;
    char book_path[OPTION_PATH_BYTES]; /* empty for the built-in book */
    char syzygy_path[OPTION_PATH_BYTES];
    bool limits_strength;
    int elo;
    int seed; /* for the book's moves and a level's faults; 0 for a new one each time */
} engine_options;

engine_options engine_default_options(void);

/* Names ignore case. On STATUS_BAD_INPUT the options are unchanged. */
status engine_options_set(engine_options *options, const char *name, const char *value,
                          error_message *error);

/* Writes UCI's `option` lines, with these values as the defaults. Most of the search's numbers are
 * there only if `is_tunable`, though any can be set. */
void engine_options_describe(const engine_options *options, bool is_tunable, FILE *out);
