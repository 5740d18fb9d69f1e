#include <unistd.h>

#include "cli/command.h"
#include "cli/engine_flags.h"
#include "engine/uci.h"

static int run(int argc, char **argv) {
    engine_flags shared;
    bool is_tunable = false;
    const flag flags[] = {
        {"--tunable", NULL, "list every number of the search as an option", .on = &is_tunable},
        {0},
    };
    flag_syntax syntax = {
        "[uci] [options]",
        "Speaks the Universal Chess Interface on standard input and output, for a chess GUI or a "
        "script. The options set the defaults of the UCI options.",
        .flags = flags, .more_flags = engine_flags_start(&shared)};
    int exit_status;
    if (!flags_parse(&syntax, argc, argv, &exit_status))
        return exit_status;
    engine *player = engine_flags_open(&shared, &exit_status);
    if (!player)
        return exit_status;
    error_message error;
    status result = uci_run(player, is_tunable, STDIN_FILENO, stdout, &error);
    engine_close(player);
    return result == STATUS_OK ? EXIT_DONE : cli_fail(result, &error);
}

const cli_command cmd_uci = {"uci", "play for a chess GUI (the default)", run};
