#include "cli/command.h"

#include <inttypes.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "base/text.h"
#include "chess/chess960.h"
#include "chess/fen.h"
#include "chess/notation.h"

int cli_fail(status result, const error_message *error) {
    fflush(stdout);
    fprintf(stderr, "zaffre: %s\n", error->text);
    return result == STATUS_BAD_INPUT ? EXIT_BAD_INPUT : EXIT_CHECK_FAILED;
}

int cli_bad_input(const char *format, ...) {
    error_message error;
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(error.text, sizeof error.text, format, arguments);
    va_end(arguments);
    return cli_fail(STATUS_BAD_INPUT, &error);
}

void cli_note(const error_message *note) {
    if (note->text[0])
        fprintf(stderr, "zaffre: note: %s\n", note->text);
}

static bool read_start(const char *fen, bool chess960, position *pos) {
    int64_t number;
    if (chess960 && fen && text_to_int(fen, &number)) {
        bool exists = number >= 0 && number < CHESS960_STARTS;
        if (exists)
            *pos = chess960_start((int)number);
        else
            cli_bad_input("the starts of Chess960 are numbered from 0 to 959, not %s", fen);
        return exists;
    }
    error_message message;
    if (fen_parse_as(fen ? fen : FEN_START, chess960, pos, &message) != STATUS_OK) {
        cli_fail(STATUS_BAD_INPUT, &message);
        return false;
    }
    cli_note(&message);
    return true;
}

bool cli_read_fen(const char *fen, position *pos) {
    return read_start(fen, false, pos);
}

const char *cli_skip_move_number(const char *word) {
    size_t digits = strspn(word, "0123456789");
    return word[digits] == '.' ? word + digits + strspn(word + digits, ". ") : word;
}

static status play_moves(game_state *game, const char *moves, error_message *error) {
    char *copy = strdup(moves);
    if (!copy)
        return error_set(error, STATUS_FAILED, "out of memory");
    status result = STATUS_OK;
    char *cursor = copy;
    for (const char *word; result == STATUS_OK && (word = text_next_word(&cursor));) {
        chess_move move;
        word = cli_skip_move_number(word);
        if (*word && (result = notation_parse(&game->pos, word, &move, error)) == STATUS_OK)
            game_play(game, move);
    }
    free(copy);
    return result == STATUS_OK
               ? STATUS_OK
               : error_prefix(error, result, "--moves, at move %" PRIu32 ": ", game->pos.fullmove);
}

bool cli_read_game(const char *fen, const char *moves, game_state *game) {
    return cli_read_game_as(fen, false, moves, game);
}

bool cli_read_game_as(const char *fen, bool chess960, const char *moves, game_state *game) {
    position start;
    error_message error;
    if (!read_start(fen, chess960, &start))
        return false;
    game_start(game, &start);
    status played = play_moves(game, moves, &error);
    if (played != STATUS_OK)
        cli_fail(played, &error);
    return played == STATUS_OK;
}

int cli_run_subcommand(const char *parent, const char *noun, const cli_command *choices, int count,
                       int argc, char **argv) {
    if (argc < 2)
        return cli_bad_input("name one %s, such as 'zaffre %s %s'; --help lists them", noun, parent,
                             choices->name);
    if (strcmp(argv[1], "--help") == 0 || strcmp(argv[1], "-h") == 0) {
        printf("usage: zaffre %s NAME [options]\n\nEach %s has --help and --json.\n\n", parent,
               noun);
        for (int i = 0; i < count; i++)
            printf("  %-12s %s\n", choices[i].name, choices[i].summary);
        return EXIT_DONE;
    }
    for (int i = 0; i < count; i++)
        if (strcmp(argv[1], choices[i].name) == 0)
            return choices[i].run(argc - 1, argv + 1);
    return cli_bad_input("no %s is called '%s'; 'zaffre %s --help' lists them", noun, argv[1],
                         parent);
}
