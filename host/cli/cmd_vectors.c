/* zaffre vectors: words for a test bench of the core. */
#include <stdlib.h>

#include "base/json.h"
#include "cli/command.h"
#include "cli/flags.h"
#include "core/wire.h"
#include "eval/eval.h"
#include "lab/vectors.h"

static int run(int argc, char **argv) {
    const char *weights_path = NULL;
    int64_t depth = 6;
    bool as_json = false;
    flag_list folders = {0};
    const flag flags[] = {
        {"--weights", "FILE", "in place of the shipped ones", .text = &weights_path},
        {"--depth", "D", "of the jobs (default 6)", .integer = &depth, .max = CORE_JOB_DEPTH_MAX},
        {"--json", NULL, "end with one line of JSON", .on = &as_json},
        {0},
    };
    const flag_syntax syntax = {
        "vectors FOLDER [options]",
        "Writes the words that load a search core's weights, a job for each of its slots, and the "
        "results that it must give, as weights.hex, jobs.hex and results.hex.",
        flags, .operands = &folders};
    int exit_status;
    if (!flags_parse(&syntax, argc, argv, &exit_status))
        return exit_status;
    if (folders.count != 1)
        return cli_bad_input("give one folder to write in");
    eval_weights *weights = NULL;
    error_message error;
    status result = eval_weights_load(weights_path, &weights, &error);
    if (result == STATUS_OK)
        result = vectors_write(folders.items[0], eval_weights_core(weights), (int)depth, &error);
    free(weights);
    if (result != STATUS_OK)
        return cli_fail(result, &error);
    printf("Wrote weights.hex, jobs.hex and results.hex in %s.\n", folders.items[0]);
    if (as_json) {
        json_writer json = json_begin(stdout);
        json_put_string(&json, "folder", folders.items[0]);
        json_put_int(&json, "jobs", CORE_SLOTS);
        json_put_int(&json, "protocol_version", WIRE_VERSION);
        json_end(&json);
    }
    return EXIT_DONE;
}

const cli_command cmd_vectors = {"vectors", "write words for a test bench of the search core", run};
