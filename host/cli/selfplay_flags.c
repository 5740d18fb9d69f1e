#include "cli/selfplay_flags.h"

#include <string.h>

#include "base/threads.h"
#include "eval/weights.h"

enum { GAMES_MAX = 100000000 };

static void print_games_played(void *bar, int64_t done, int64_t wanted) {
    progress_show(bar, done, wanted, "self-play");
}

status load_named_weights(const char *name, eval_weights **weights, error_message *error) {
    bool plain = strcmp(name, "plain") == 0;
    status result =
        eval_weights_load(plain || strcmp(name, "built-in") == 0 ? NULL : name, weights, error);
    if (result == STATUS_OK && plain) {
        weights_set_plain(*weights);
    }
    return result;
}

selfplay_options default_selfplay(progress_bar *bar) {
    return (selfplay_options){.games = 10000,
                              .nodes = 2000,
                              .threads = 1,
                              .seed = 1,
                              .on_progress = print_games_played,
                              .context = bar};
}

void make_selfplay_flags(selfplay_options *selfplay, flag flags[SELFPLAY_FLAG_COUNT]) {
    flags[0] = (flag){"--games",
                      "N",
                      "games of self-play, for each round (default 10000)",
                      .integer = &selfplay->games,
                      .min = 1,
                      .max = GAMES_MAX};
    flags[1] = (flag){"--nodes",
                      "N",
                      "nodes a move in self-play (default 2000)",
                      .integer = &selfplay->nodes,
                      .min = 100,
                      .max = 1000000000};
    flags[2] = (flag){"--threads",
                      "N",
                      "games of self-play at once (default 1)",
                      .integer = &selfplay->threads,
                      .min = 1,
                      .max = THREADS_MAX};
    flags[3] = (flag){0};
}
