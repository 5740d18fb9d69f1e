/* What `serve` and `play` share: the flags that describe an exhibition, and its start and end. */
#pragma once
#include <signal.h>

#include "base/process.h"
#include "cli/engine_flags.h"
#include "exhibition/exhibition.h"

enum { EXHIBITION_FLAG_COUNT = 21 };

/* It points into itself, and must not move. */
typedef struct {
    const char *folder, *event, *player, *color, *time_control, *fen, *launcher;
    const char *site, *engine_time_control, *odds;
    int64_t games, default_games, movetime_ms, rating, engine_rating;
    int64_t boards, delay_seconds; /* only `serve` has flags for these */
    bool is_fair, is_chess960, has_fixed_level, never_ponders, never_resigns, has_no_book, as_json;
    engine_flags engine;
    flag table[EXHIBITION_FLAG_COUNT + ENGINE_FLAG_COUNT];

    exhibition_options options;
    char found_folder[32];
    engine_command command;
    char launcher_text[PATH_MAX];
    const char
        *launch[PROCESS_MAX_WORDS + ENGINE_COMMAND_WORDS]; /* the launcher, then the command */
} exhibition_flags;

/* Sets the defaults, and returns the table for flag_syntax.more_flags. */
const flag *exhibition_flags_start(exhibition_flags *flags, int default_games);

/* The caller may set options.context and options.on_record first. From here on, SIGINT, SIGTERM and
 * SIGHUP only set *is_interrupted. */
status exhibition_flags_open(exhibition_flags *flags, exhibition **opened,
                             const volatile sig_atomic_t **is_interrupted, error_message *error);

/* Closes the match and says how it stands. Returns the exit status. */
int exhibition_flags_close(exhibition_flags *flags, exhibition *match);
