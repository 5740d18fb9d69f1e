/* The flags that every searching command shares, and the engine that they describe. */
#pragma once
#include <limits.h>

#include "cli/flags.h"
#include "engine/engine.h"

enum { ENGINE_FLAG_COUNT = 13 };

#define SERIAL_FLAG(target)                                                                        \
    {                                                                                              \
        "--serial", "LIST", "the boards' USB serial numbers (default: every known make)",          \
            .text = &(target)                                                                      \
    }

/* For a command that opens cores with no engine. `serials` may be NULL. */
status cli_read_serials(const char *serials, usb_config *usb, error_message *error);

typedef struct {
    const char *accel;
    const char *serials;
    const char *weights, *book, *syzygy;
    int64_t ranks, cores, hash_mb, job_depth, elo;
    int64_t multi_pv; /* not in the table: for a command's own flag */
    bool plain;
    flag_list settings;
    flag table[ENGINE_FLAG_COUNT]; /* points into this struct, which must not move */
} engine_flags;

/* Sets the defaults, and returns the table for flag_syntax.more_flags. */
const flag *engine_flags_start(engine_flags *flags);

/* All but the weights. */
status engine_flags_read(const engine_flags *flags, engine_options *options, error_message *error);

/* Returns NULL if the command should end with *exit_status: after printing an error, or because
 * this process was a launcher's helping rank, and its work is done. */
engine *engine_flags_open(const engine_flags *flags, int *exit_status);

enum { ENGINE_COMMAND_WORDS = 3 + 2 * (ENGINE_FLAG_COUNT + FLAG_LIST_MAX) };

typedef struct {
    char program[PATH_MAX];
    char numbers[ENGINE_FLAG_COUNT][24];
    const char *words[ENGINE_COMMAND_WORDS];
} engine_command;

/* The arguments, ended by NULL, that start this program as a UCI engine with these flags. */
const char *const *engine_flags_command(const engine_flags *flags, engine_command *command);

/* How long to search each position. Zero is no limit. */
typedef struct {
    int64_t depth, movetime_ms, nodes;
} limit_flags;

#define LIMIT_FLAGS(limits)                                                                         \
    {"--depth",       "D", "search to this depth", .integer = &(limits).depth, .min = 1,            \
     .max = DEPTH_MAX},                                                                             \
        {"--movetime",    "MS", "search for this long", .integer = &(limits).movetime_ms, .min = 1, \
         .max = INT32_MAX},                                                                         \
    {                                                                                               \
        "--nodes", "N", "search this many nodes", .integer = &(limits).nodes, .min = 1,             \
                                                  .max = INT64_MAX                                  \
    }

/* The limits that were given, or `otherwise` if none was. */
search_limits limit_flags_read(limit_flags given, limit_flags otherwise);
