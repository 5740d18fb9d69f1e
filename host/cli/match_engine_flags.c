#include "cli/match_engine_flags.h"

#include <math.h>
#include <string.h>

#include "base/clock.h"

#define NODES_MAX (INT64_C(1) << 48)
enum { MOVETIME_MAX_MS = 100000000, DEEPEST = 1000, ENGINES_IN_HELP = 2 };

_Static_assert((int)FLAG_LIST_MAX <= (int)ENTRANT_MAX_OPTIONS, "room for every --option");

/* Each is --engine1, --engine2 and so on. Only the first two engines' are in the help. */
static void add_numbered_flags(match_engine_flags *given, int engine, flag *table) {
    side_flags *side = &given->sides[engine];
    const flag flags[FLAGS_FOR_AN_ENGINE] = {
        {"--engine", "COMMAND", "the first engine's command line (default: this program)",
         .text = &side->command},
        {"--name", "NAME", "its name in reports and PGN (default: its own)", .text = &side->name},
        {"--option", "NAME=VALUE", "a UCI option for it alone; may be repeated",
         .list = &side->options},
        {"--board", "LINK", "give it a simulated board on a uart or fifo link",
         .text = &side->board},
        {"--tc", "CONTROL", "its own clock", .text = &side->clock},
        {"--movetime", "MS", "its own time for each move", .integer = &side->movetime_ms, .min = 1,
         .max = MOVETIME_MAX_MS},
        {"--nodes", "N", "its own count of nodes", .integer = &side->nodes, .min = 1,
         .max = NODES_MAX},
        {"--depth", "D", "its own depth", .integer = &side->depth, .min = 1, .max = DEEPEST},
    };
    for (int i = 0; i < FLAGS_FOR_AN_ENGINE; i++) {
        char *name = given->names[engine][i];
        snprintf(name, sizeof given->names[engine][i], "%s%d", flags[i].name, engine + 1);
        table[i] = flags[i];
        table[i].name = name;
        if (engine > 0)
            table[i].help = engine < ENGINES_IN_HELP ? "the same for the second engine" : NULL;
    }
}

const flag *match_engine_flags_start(match_engine_flags *given) {
    *given = (match_engine_flags){.timeout_seconds = 60};
    side_flags *all = &given->all;
    const flag shared[FLAGS_FOR_ALL_ENGINES] = {
        {"--tc", "CONTROL", "the clock, as [MOVES/]SECONDS[+INCREMENT] (default: 3+0.03)",
         .text = &all->clock},
        {"--movetime", "MS", "a fixed time for each move", .integer = &all->movetime_ms, .min = 1,
         .max = MOVETIME_MAX_MS},
        {"--nodes", "N", "a fixed count of nodes for each move", .integer = &all->nodes, .min = 1,
         .max = NODES_MAX},
        {"--depth", "D", "a fixed depth for each move", .integer = &all->depth, .min = 1,
         .max = DEEPEST},
        {"--option", "NAME=VALUE", "a UCI option for each engine that has it; may be repeated",
         .list = &all->options},
        {"--accel", "KIND", "the accelerator of each engine that is left as this program",
         .text = &given->accel},
        {"--ranks", "N", "and its ranks", .integer = &given->ranks, .min = 1, .max = RANKS_MAX},
        {"--node-ns", "NS", "charge every host this for each node, in place of measuring its time",
         .integer = &given->node_ns, .min = 1, .max = 1000000},
        {"--timeout", "SECONDS", "the wait for an answer that no clock bounds (default: 60)",
         .real = &given->timeout_seconds, .max = 1000000},
    };
    flag *next = given->table;
    for (int engine = 0; engine < MATCH_MAX_ENGINES; engine++, next += FLAGS_FOR_AN_ENGINE)
        add_numbered_flags(given, engine, next);
    memcpy(next, shared, sizeof shared);
    return given->table;
}

static bool has_limit(const side_flags *side) {
    return side->clock || side->movetime_ms || side->nodes || side->depth;
}

static bool is_mentioned(const side_flags *side) {
    return side->command || side->name || side->board || side->options.count || has_limit(side);
}

/* An engine with a limit of its own takes none of the shared ones. */
static status read_limits(const match_engine_flags *given, int engine, player_limits *limits,
                          error_message *error) {
    const side_flags *side = has_limit(&given->sides[engine]) ? &given->sides[engine] : &given->all;
    *limits = (player_limits){
        .movetime_ms = side->movetime_ms,
        .nodes = side->nodes,
        .depth = side->depth,
    };
    if (side->clock && side->movetime_ms)
        return error_set(error, STATUS_BAD_INPUT, "give an engine --tc or --movetime, not both");
    for (int other = 0; other < MATCH_MAX_ENGINES && !has_limit(side); other++)
        if (has_limit(&given->sides[other]))
            return error_set(error, STATUS_BAD_INPUT,
                             "engine %d has a limit; give engine %d one too, such as --tc%d 3+0.03",
                             other + 1, engine + 1, engine + 1);
    const char *clock = has_limit(side) ? side->clock : "3+0.03";
    return clock ? time_control_parse(clock, &limits->clock, error) : STATUS_OK;
}

static status read_entrant(const match_engine_flags *given, int engine, match_plan *plan,
                           error_message *error) {
    const side_flags *side = &given->sides[engine];
    if (engine >= 2 && !is_mentioned(side))
        return error_set(error, STATUS_BAD_INPUT,
                         "there is an engine %d but no engine %d; number them from 1 without a gap",
                         plan->schedule.engines, engine + 1);
    entry_form form = {
        .name = side->name,
        .command = side->command,
        .accel = given->accel,
        .ranks = given->ranks,
        .board = side->board,
        .node_ns = given->node_ns,
        .is_chess960 = plan->openings.is_chess960,
        .shared_options = {given->all.options.items, given->all.options.count},
        .own_options = {side->options.items, side->options.count},
        .timeout_ns = llround(given->timeout_seconds * NS_PER_SECOND),
    };
    status result = read_limits(given, engine, &form.limits, error);
    return result == STATUS_OK ? entrant_enter(&plan->entrants[engine], &form, error) : result;
}

status match_engine_flags_read(const match_engine_flags *given, match_plan *plan,
                               error_message *error) {
    int count = MATCH_MAX_ENGINES;
    while (count > 2 && !is_mentioned(&given->sides[count - 1]))
        count--;
    plan->schedule.engines = count;
    bool has_own_program = false;
    for (int engine = 0; engine < count; engine++)
        has_own_program |= !given->sides[engine].command;
    if ((given->accel || given->ranks) && !has_own_program)
        return error_set(error, STATUS_BAD_INPUT,
                         "--accel and --ranks are for an engine that is left as this program; for "
                         "a named one use --option1 or --option2");
    if (given->timeout_seconds <= 0)
        return error_set(error, STATUS_BAD_INPUT, "--timeout must be above 0");
    status result = STATUS_OK;
    for (int engine = 0; engine < count && result == STATUS_OK; engine++)
        result = read_entrant(given, engine, plan, error);
    return result;
}
