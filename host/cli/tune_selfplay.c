/* zaffre tune selfplay: plays games for regression to learn from. */
#include <inttypes.h>
#include <stdlib.h>

#include "base/json.h"
#include "cli/selfplay_flags.h"
#include "cli/tune_methods.h"

int tune_selfplay_run(int argc, char **argv) {
    progress_bar bar = progress_start("games");
    selfplay_options options = default_selfplay(&bar);
    const char *path = NULL;
    const char *weights_name = "built-in";
    bool as_json = false;
    const flag flags[] = {
        {"-o", "OUT.pgn", "the file of games to write or go on with", .text = &path,
         .is_output = true},
        {"--weights", "WEIGHTS", "built-in (default), plain, or a weights file",
         .text = &weights_name},
        {"--seed", "S", "for the openings; give each file its own (default 1)",
         .integer = &options.seed, .max = SEED_MAX},
        {"--json", NULL, "print one JSON object", .on = &as_json},
        {0},
    };
    flag selfplay_flags[SELFPLAY_FLAG_COUNT];
    make_selfplay_flags(&options, selfplay_flags);
    const flag_syntax syntax = {
        .usage = "tune selfplay -o OUT.pgn [options]",
        .description = "Plays the engine against itself from random openings, for regression.\n"
                       "If it is interrupted, the same command plays the missing games.",
        .flags = flags,
        .more_flags = selfplay_flags,
    };
    int exit_status = EXIT_DONE;
    if (!flags_parse(&syntax, argc, argv, &exit_status)) {
        return exit_status;
    }
    if (!path) {
        return cli_bad_input("name the file of games to write, with -o OUT.pgn");
    }
    error_message error;
    eval_weights *weights = NULL;
    int64_t games = 0;
    status result = load_named_weights(weights_name, &weights, &error);
    if (result == STATUS_OK) {
        result = selfplay_generate(path, weights, &options, &games, &error);
    }
    free(weights);
    if (result != STATUS_OK) {
        return cli_fail(result, &error);
    }
    if (as_json) {
        json_writer json = json_begin(stdout);
        json_put_string(&json, "output", path);
        json_put_int(&json, "games", games);
        json_put_real(&json, "seconds", progress_seconds(&bar));
        json_end(&json);
    } else {
        printf("%s holds %" PRId64 " games.\n", path, games);
    }
    return EXIT_DONE;
}
