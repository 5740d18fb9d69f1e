/* The methods of `zaffre tune`. Each is a file tune_NAME.c, and a row in cmd_tune.c. */
#pragma once
#include "cli/command.h"

int tune_regression_run(int argc, char **argv);
int tune_selfplay_run(int argc, char **argv);

int tune_label_run(int argc, char **argv);
int tune_network_run(int argc, char **argv);
int tune_spsa_run(int argc, char **argv);
int tune_core_run(int argc, char **argv);
int tune_highlander_run(int argc, char **argv);
int tune_wdl_run(int argc, char **argv);
