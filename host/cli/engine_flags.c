#include "cli/engine_flags.h"

#include <inttypes.h>
#include <string.h>

#include "base/installed.h"
#include "base/text.h"
#include "cli/command.h"
#include "engine/level.h"

const flag *engine_flags_start(engine_flags *flags) {
    engine_options defaults = engine_default_options();
    *flags = (engine_flags){
        .accel = accel_kind_name(defaults.accelerator),
        .ranks = defaults.ranks,
        .cores = defaults.cores,
        .hash_mb = defaults.hash_mb,
        .multi_pv = defaults.search.multi_pv,
        .job_depth = defaults.search.job_depth,
        .table = {
            {"--accel", "KIND",
             "the search cores: none (default), model (in C), sim (the RTL) or usb (boards)",
             .text = &flags->accel},
            SERIAL_FLAG(flags->serials),
            {"--ranks", "N", "MPI ranks to start, one for each CPU core (default 1)",
             .integer = &flags->ranks, .min = 1, .max = RANKS_MAX},
            {"--cores", "N", "search cores for each rank (default 1)", .integer = &flags->cores,
             .min = 1, .max = ACCEL_CORES_MAX},
            {"--job-depth", "D",
             "cores help nodes with D plies left or more; if waited for, D or fewer",
             .integer = &flags->job_depth, .min = 1, .max = JOB_DEPTH_MAX},
            {"--hash", "MIB", "size of the hash table (default 16)", .integer = &flags->hash_mb,
             .min = 1, .max = HASH_MAX_MB},
            {"--weights", "FILE", "evaluation weights (default: the compiled-in ones)",
             .text = &flags->weights},
            {"--book", "FILE", "play from this Polyglot book, or from the built-in one: default",
             .text = &flags->book},
            {"--syzygy", "PATH", "folders of endgame tables, with colons between",
             .text = &flags->syzygy},
            {"--elo", "N", "play at this level, from 1000 to 2800 (default: full strength)",
             .integer = &flags->elo, .min = LEVEL_ELO_MIN, .max = LEVEL_ELO_MAX},
            {"--plain", NULL,
             "no pruning, extension or hash cut-off, so that the score is plain minimax's",
             .on = &flags->plain},
            {"--set", "NAME=VALUE", "a UCI option, such as NullMove=false; may be repeated",
             .list = &flags->settings},
        }};
    return flags->table;
}

static status apply_setting(engine_options *options, const char *setting, error_message *error) {
    const char *equals = strchr(setting, '=');
    if (!equals)
        return error_set(error, STATUS_BAD_INPUT, "--set takes NAME=VALUE, not '%s'", setting);
    char name[64];
    snprintf(name, sizeof name, "%.*s", (int)(equals - setting), setting);
    return engine_options_set(options, text_trim(name), equals + 1, error);
}

status engine_flags_read(const engine_flags *flags, engine_options *options, error_message *error) {
    *options = engine_default_options();
    options->ranks = (int)flags->ranks;
    options->cores = (int)flags->cores;
    options->hash_mb = (int)flags->hash_mb;
    options->search.job_depth = (int)flags->job_depth;
    options->search.multi_pv = (int)flags->multi_pv;
    if (flags->plain)
        options->search.use = search_plain_techniques();
    status result = accel_kind_parse(flags->accel, &options->accelerator, error);
    if (result == STATUS_OK && flags->serials)
        result = engine_options_set(options, "BoardSerial", flags->serials, error);
    options->own_book = flags->book != NULL;
    options->limits_strength = flags->elo > 0;
    options->elo = flags->elo ? (int)flags->elo : options->elo;
    if (result == STATUS_OK && flags->book && strcmp(flags->book, "default") != 0)
        result = engine_options_set(options, "BookFile", flags->book, error);
    if (result == STATUS_OK && flags->syzygy)
        result = engine_options_set(options, "SyzygyPath", flags->syzygy, error);
    for (int i = 0; i < flags->settings.count && result == STATUS_OK; i++)
        result = apply_setting(options, flags->settings.items[i], error);
    return result;
}

engine *engine_flags_open(const engine_flags *flags, int *exit_status) {
    engine_options options;
    error_message error;
    engine *opened = NULL;
    status result = engine_flags_read(flags, &options, &error);
    if (result == STATUS_OK)
        result = engine_open_as_launched(&options, &opened, &error);
    if (result == STATUS_OK && flags->weights)
        result = engine_load_weights(opened, flags->weights, &error);
    if (result == STATUS_OK)
        return opened;
    engine_close(opened);
    *exit_status = result == STATUS_END ? EXIT_DONE : cli_fail(result, &error);
    return NULL;
}

const char *const *engine_flags_command(const engine_flags *flags, engine_command *command) {
    const char **word = command->words;
    installed_program(command->program);
    *word++ = command->program;
    *word++ = "uci";
    for (int i = 0; flags->table[i].name; i++) {
        const flag *entry = &flags->table[i];
        const char *value = entry->text ? *entry->text : NULL;
        if (entry->integer && *entry->integer) {
            snprintf(command->numbers[i], sizeof command->numbers[i], "%" PRId64, *entry->integer);
            value = command->numbers[i];
        }
        if (value || (entry->on && *entry->on))
            *word++ = entry->name;
        if (value)
            *word++ = value;
        for (int item = 0; entry->list && item < entry->list->count; item++) {
            *word++ = entry->name;
            *word++ = entry->list->items[item];
        }
    }
    *word = NULL;
    return command->words;
}

search_limits limit_flags_read(limit_flags given, limit_flags otherwise) {
    limit_flags chosen = given.depth || given.movetime_ms || given.nodes ? given : otherwise;
    return (search_limits){.depth = (int)chosen.depth,
                           .movetime_ms = chosen.movetime_ms,
                           .nodes = (uint64_t)chosen.nodes};
}

status cli_read_serials(const char *serials, usb_config *usb, error_message *error) {
    engine_options options = engine_default_options();
    status result = engine_options_set(&options, "BoardSerial", serials ? serials : "", error);
    memcpy(usb->serials, options.board_serials, sizeof usb->serials);
    return result;
}
