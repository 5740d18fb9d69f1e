/* zaffre tune: fits the evaluation and the search's numbers, by one of several methods. */
#include "base/util.h"
#include "cli/tune_methods.h"

static const cli_command methods[] = {
    {"label", "have a teacher score positions for a network", tune_label_run},
    {"network", "train a network on those positions", tune_network_run},
    {"spsa", "tune the search's numbers by games", tune_spsa_run},
    {"regression", "fit the weights to the results of games", tune_regression_run},
    {"selfplay", "play games for regression to learn from", tune_selfplay_run},
    {"core", "fit the search core's evaluation to the host's", tune_core_run},
    {"highlander", "evolve chosen weights or search margins by games", tune_highlander_run},
    {"wdl", "fit the chances of a win, a draw and a loss to games", tune_wdl_run},
};

static int run_tune(int argc, char **argv) {
    return cli_run_subcommand("tune", "tuning method", methods, COUNT_OF(methods), argc, argv);
}

const cli_command cmd_tune = {"tune", "train the network, and tune the evaluation and the search",
                              run_tune};
