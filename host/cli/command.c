#include "cli/command.h"

#include <stdarg.h>
#include <stdio.h>

#include "chess/fen.h"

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

bool cli_read_fen(const char *fen, position *pos) {
    error_message message;
    if (fen_parse(fen ? fen : FEN_START, pos, &message) != STATUS_OK) {
        cli_fail(STATUS_BAD_INPUT, &message);
        return false;
    }
    cli_note(&message);
    return true;
}
