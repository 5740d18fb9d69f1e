/* The flags of `zaffre match` that say who plays: --engine1, --tc2 and their like. */
#pragma once
#include "cli/flags.h"
#include "match/plan.h"

enum { FLAGS_FOR_AN_ENGINE = 8, FLAGS_FOR_ALL_ENGINES = 9 };

/* What can be said of one engine, or of all. */
typedef struct {
    const char *command, *name, *clock, *board;
    flag_list options;
    int64_t movetime_ms, nodes, depth;
} side_flags;

/* It points into itself. */
typedef struct {
    side_flags all, sides[MATCH_MAX_ENGINES];
    const char *accel;
    int64_t ranks, node_ns;
    double timeout_seconds;
    char names[MATCH_MAX_ENGINES][FLAGS_FOR_AN_ENGINE][24];
    flag table[FLAGS_FOR_ALL_ENGINES + MATCH_MAX_ENGINES * FLAGS_FOR_AN_ENGINE + 1];
} match_engine_flags;

/* Sets the defaults, and gives the table for flags_parse. */
const flag *match_engine_flags_start(match_engine_flags *given);

/* Fills in the plan's entrants and their number. */
status match_engine_flags_read(const match_engine_flags *given, match_plan *plan,
                               error_message *error);
