/* What `tune selfplay` and `tune regression` share. */
#pragma once
#include "cli/flags.h"
#include "cli/progress.h"
#include "tune/selfplay.h"

enum { SEED_MAX = 1000000000, SELFPLAY_FLAG_COUNT = 4 };

/* The defaults, with the games counted on `bar`. */
selfplay_options default_selfplay(progress_bar *bar);
void make_selfplay_flags(selfplay_options *selfplay, flag flags[SELFPLAY_FLAG_COUNT]);

/* `name` is plain, built-in or a file. The caller frees the weights. */
status load_named_weights(const char *name, eval_weights **weights, error_message *error);
