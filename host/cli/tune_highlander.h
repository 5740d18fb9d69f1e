/* zaffre tune highlander */
#pragma once

int tune_highlander_run(int argc, char **argv);
