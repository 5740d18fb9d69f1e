/* What a command is. A file cmd_NAME.c defines `const cli_command cmd_NAME`, and the build lists
 * it in `zaffre --help`. */
#pragma once
#include <stdbool.h>
#include <stdint.h>

#include "base/error.h"
#include "chess/game.h"

enum { EXIT_DONE = 0, EXIT_CHECK_FAILED = 1, EXIT_BAD_INPUT = 2 };

typedef struct {
    const char *name;
    const char *summary;               /* one line */
    int (*run)(int argc, char **argv); /* argv[0] is the name; returns the exit status */
} cli_command;

/* Prints "zaffre: MESSAGE" on standard error, and returns the exit status that fits. */
int cli_fail(status result, const error_message *error);

/* The same for bad input, from a format. Returns EXIT_BAD_INPUT. */
int cli_bad_input(const char *format, ...) __attribute__((format(printf, 1, 2)));

/* Prints "zaffre: note: MESSAGE" on standard error, unless the message is empty. */
void cli_note(const error_message *note);

/* Reads a --fen value, NULL being the start position, and prints any note or error. */
bool cli_read_fen(const char *fen, position *pos);

/* The same, and then plays a --moves value. */
bool cli_read_game(const char *fen, const char *moves, game_state *game);

/* The same. If `chess960`, the FEN may be X-FEN, or the number of a start. */
bool cli_read_game_as(const char *fen, bool chess960, const char *moves, game_state *game);

/* Takes "12.Nf3", "12. Nf3", "12...Nf6" and "12." alike. */
const char *cli_skip_move_number(const char *word);

/* Runs the one of `choices` that argv[1] names. `noun` says what they are. */
int cli_run_subcommand(const char *parent, const char *noun, const cli_command *choices, int count,
                       int argc, char **argv);
