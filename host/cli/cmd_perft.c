#include "chess/fen.h"
#include "chess/movegen.h"
#include "cli/command.h"
#include <stdio.h>
#include <stdlib.h>

static int run(int argc, char **argv) {
    position pos = fen_start_position();
    if (argc > 2 && !cli_read_fen(argv[2], &pos))
        return EXIT_BAD_INPUT;
    printf("%llu\n", (unsigned long long)movegen_perft(&pos, argc > 1 ? atoi(argv[1]) : 5));
    return EXIT_DONE;
}

const cli_command cmd_perft = {"perft", "count the move sequences from a position", run};
