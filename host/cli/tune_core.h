/* zaffre tune core: fits the search core's evaluation to the host's. */
#pragma once

int tune_core_run(int argc, char **argv);
