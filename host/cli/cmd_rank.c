#include "cli/command.h"
#include "cli/flags.h"
#include "cluster/cluster.h"
#include "engine/remote_serve.h"

static int run(int argc, char **argv) {
    flag_list operands = {0};
    flag_syntax syntax = {"rank SOCKET",
                          "One of the ranks that zaffre starts through mpirun when it is given "
                          "--ranks or Threads. There is no need to run it yourself.",
                          .operands = &operands};
    int exit_status;
    if (!flags_parse(&syntax, argc, argv, &exit_status))
        return exit_status;
    if (operands.count != 1 || !cluster_was_launched())
        return cli_bad_input("zaffre starts this command itself; use --ranks N with another");
    error_message error;
    status result = remote_serve(operands.items[0], &error);
    return result == STATUS_OK ? EXIT_DONE : cli_fail(result, &error);
}

const cli_command cmd_rank = {"rank", "serve as one rank (zaffre starts this itself)", run};
