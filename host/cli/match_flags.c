#include "cli/match_flags.h"

#include <inttypes.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "accel/accel.h"
#include "base/clock.h"
#include "base/text.h"
#include "base/util.h"
#include "cli/command.h"
#include "cli/flags.h"

enum { BOTH = MATCH_PLAYERS, DEFAULT_GAMES = 100, MAX_NUMBERS = 4 };

/* What can be said of one engine, or of both. */
typedef struct {
    const char *command, *name, *clock, *board;
    flag_list options;
    int64_t movetime_ms, nodes, depth;
} side_flags;

typedef struct {
    side_flags sides[MATCH_PLAYERS + 1];
    const char *resign, *draw, *sprt, *accel;
    int64_t games, concurrency, opening_plies, seed, max_moves, margin_ms, ranks, node_ns;
    double timeout_seconds;
} raw_flags;

static bool read_flags(int argc, char **argv, raw_flags *raw, match_request *request,
                       int *exit_status) {
    const int64_t max_ms = 100000000;
    const int64_t max_nodes = INT64_C(1) << 48;
    const int64_t max_depth = 1000;
    side_flags *one = &raw->sides[0];
    side_flags *two = &raw->sides[1];
    side_flags *both = &raw->sides[BOTH];
    // clang-format off
    const flag flags[] = {
        {"--engine1", "COMMAND", "the first engine's command line (default: this program)",
         .text = &one->command},
        {"--engine2", "COMMAND", "the second's", .text = &two->command},
        {"--name1", "NAME", "its name in reports and PGN (default: its own)", .text = &one->name},
        {"--name2", "NAME", "the second's", .text = &two->name},
        {"--option", "NAME=VALUE", "a UCI option for each engine that has it; may be repeated",
         .list = &both->options},
        {"--option1", "NAME=VALUE", "for the first engine only", .list = &one->options},
        {"--option2", "NAME=VALUE", "for the second only", .list = &two->options},
        {"--accel", "KIND", "the accelerator of each engine that is left as this program",
         .text = &raw->accel},
        {"--ranks", "N", "and its ranks", .integer = &raw->ranks, .min = 1, .max = 4096},
        {"--board1", "LINK", "give the first engine a simulated board on a uart or fifo link",
         .text = &one->board},
        {"--board2", "LINK", "the second", .text = &two->board},
        {"--node-ns", "NS", "charge both hosts this for each node, in place of measuring their time",
         .integer = &raw->node_ns, .min = 1, .max = 1000000},
        {"--tc", "CONTROL", "the clock, as [MOVES/]SECONDS[+INCREMENT] (default: 3+0.03)",
         .text = &both->clock},
        {"--tc1", "CONTROL", "for the first engine only", .text = &one->clock},
        {"--tc2", "CONTROL", "for the second only", .text = &two->clock},
        {"--movetime", "MS", "a fixed time for each move",
         .integer = &both->movetime_ms, .min = 1, .max = max_ms},
        {"--movetime1", "MS", "for the first engine only",
         .integer = &one->movetime_ms, .min = 1, .max = max_ms},
        {"--movetime2", "MS", "for the second only",
         .integer = &two->movetime_ms, .min = 1, .max = max_ms},
        {"--nodes", "N", "a fixed count of nodes for each move",
         .integer = &both->nodes, .min = 1, .max = max_nodes},
        {"--nodes1", "N", "for the first engine only",
         .integer = &one->nodes, .min = 1, .max = max_nodes},
        {"--nodes2", "N", "for the second only",
         .integer = &two->nodes, .min = 1, .max = max_nodes},
        {"--depth", "D", "a fixed depth for each move",
         .integer = &both->depth, .min = 1, .max = max_depth},
        {"--depth1", "D", "for the first engine only",
         .integer = &one->depth, .min = 1, .max = max_depth},
        {"--depth2", "D", "for the second only",
         .integer = &two->depth, .min = 1, .max = max_depth},
        {"--margin", "MS", "how far an engine may overrun its clock (default: 0)",
         .integer = &raw->margin_ms, .max = max_ms},
        {"--timeout", "SECONDS", "the wait for an answer that no clock bounds (default: 60)",
         .real = &raw->timeout_seconds, .max = 1000000},
        {"--games", "N", "how many to play (default: 100; with --sprt, until it decides)",
         .integer = &raw->games, .min = 1, .max = MATCH_MAX_GAMES},
        {"--concurrency", "N", "games at a time (default: 1)",
         .integer = &raw->concurrency, .min = 1, .max = MATCH_MAX_CONCURRENCY},
        {"--openings", "FILE", "PGN or EPD; each is played with both colours (default: random)",
         .text = &request->openings.path},
        {"--opening-plies", "N", "cut PGN openings here; the length of random ones (default: 8)",
         .integer = &raw->opening_plies, .max = OPENING_MAX_PLIES},
        {"--seed", "S", "shuffles or makes up the openings (default: 1)",
         .integer = &raw->seed, .max = INT64_MAX},
        {"--in-order", NULL, "do not shuffle the file", .on = &request->openings.in_order},
        {"--resign", "CP,MOVES", "a win once both engines see this lead for so many moves",
         .text = &raw->resign},
        {"--draw", "CP,MOVES,FROM", "a draw once both see no more than this, from move FROM on",
         .text = &raw->draw},
        {"--max-moves", "N", "a draw this many moves after the opening",
         .integer = &raw->max_moves, .min = 1, .max = PGN_MAX_PLIES / 2},
        {"--sprt", "ELO0,ELO1", "stop when one is accepted; ,ALPHA,BETA may follow (default: 0.05)",
         .text = &raw->sprt},
        {"--journal", "FILE", "keep games here; the same command then resumes the match",
         .text = &request->journal_path},
        {"--pgn", "FILE", "add the games to this file", .text = &request->pgn_path},
        {"--event", "TEXT", "the PGN's Event tag", .text = &request->event},
        {"--log", "FILE", "add every line to and from the engines", .text = &request->log_path},
        {"--quiet", NULL, "no progress line", .on = &request->quiet},
        {"--json", NULL, "end with one line of JSON", .on = &request->json},
        {0},
    };
    // clang-format on
    const flag_syntax syntax = {
        .usage = "match [options]",
        .description = "Plays two UCI engines against each other, and measures the first one's "
                       "gain in Elo. An engine that crashes, hangs, runs out of time or moves "
                       "illegally loses that game only.",
        .flags = flags,
    };
    return flags_parse(&syntax, argc, argv, exit_status);
}

/* Reads a list such as "0,5". Returns how many, or 0 if one is not a number from low to high. */
static int read_numbers(const char *text, double low, double high, double values[MAX_NUMBERS]) {
    char copy[128];
    if (snprintf(copy, sizeof copy, "%s", text) >= (int)sizeof copy)
        return 0;
    int count = 0;
    for (char *rest = copy; rest; count++)
        if (count == MAX_NUMBERS ||
            !text_to_double(text_trim(strsep(&rest, ",")), &values[count]) ||
            !(values[count] >= low && values[count] <= high))
            return 0;
    return count;
}

static int read_whole_numbers(const char *text, int low, double values[MAX_NUMBERS]) {
    return strpbrk(text, ".eE") ? 0 : read_numbers(text, low, SCORE_MATE, values);
}

static status read_adjudication(const raw_flags *raw, adjudication *rules, error_message *error) {
    double resign[MAX_NUMBERS] = {0};
    double draw[MAX_NUMBERS] = {0};
    if (raw->resign && read_whole_numbers(raw->resign, 1, resign) != 2) {
        return error_set(error, STATUS_BAD_INPUT,
                         "--resign takes centipawns and moves, such as 600,4, not \"%.60s\"",
                         raw->resign);
    }
    if (raw->draw && (read_whole_numbers(raw->draw, 0, draw) != 3 || draw[1] < 1)) {
        return error_set(error, STATUS_BAD_INPUT,
                         "--draw takes centipawns, moves and the first move number, such as "
                         "10,8,40, not \"%.60s\"",
                         raw->draw);
    }
    *rules = (adjudication){
        .resign_cp = (int)resign[0],
        .resign_moves = (int)resign[1],
        .draw_cp = (int)draw[0],
        .draw_moves = (int)draw[1],
        .draw_from_move = (int)draw[2],
        .max_moves = (int)raw->max_moves,
    };
    return STATUS_OK;
}

static status read_sprt(const char *text, sprt_test *test, error_message *error) {
    enum { MAX_ELO = 1000 };
    double values[MAX_NUMBERS] = {0, 0, 0.05, 0.05};
    int count = read_numbers(text, -MAX_ELO, MAX_ELO, values);
    *test = (sprt_test){values[0], values[1], values[2], values[3]};
    if ((count != 2 && count != 4) || test->elo0 >= test->elo1 ||
        fmin(test->alpha, test->beta) <= 0 || fmax(test->alpha, test->beta) >= 0.5) {
        return error_set(error, STATUS_BAD_INPUT,
                         "--sprt takes two rising Elo values within %d, then if you wish two error "
                         "rates between 0 and 0.5, such as 0,5 or 0,5,0.05,0.1, not \"%.60s\"",
                         MAX_ELO, text);
    }
    return STATUS_OK;
}

static bool has_limit(const side_flags *side) {
    return side->clock || side->movetime_ms || side->nodes || side->depth;
}

/* An engine with a limit of its own takes none of the shared ones. */
static status read_limits(const raw_flags *raw, int which, player_limits *limits,
                          error_message *error) {
    const side_flags *side = &raw->sides[has_limit(&raw->sides[which]) ? which : BOTH];
    *limits = (player_limits){
        .movetime_ms = side->movetime_ms,
        .nodes = side->nodes,
        .depth = side->depth,
    };
    if (side->clock && side->movetime_ms)
        return error_set(error, STATUS_BAD_INPUT, "give an engine --tc or --movetime, not both");
    if (!has_limit(side) && has_limit(&raw->sides[!which])) {
        return error_set(
            error, STATUS_BAD_INPUT,
            "only engine %d has a limit; give engine %d one too, such as --tc%d 3+0.03", !which + 1,
            which + 1, which + 1);
    }
    const char *clock = has_limit(side) ? side->clock : "3+0.03";
    return clock ? time_control_parse(clock, &limits->clock, error) : STATUS_OK;
}

/* Our own path, as a command line. */
static status find_own_command(char command[2 * PATH_MAX], error_message *error) {
    char path[PATH_MAX];
    ssize_t length = readlink("/proc/self/exe", path, sizeof path - 1);
    if (length < 0)
        return error_set(error, STATUS_FAILED, "cannot find this program; name both engines");
    for (ssize_t i = 0; i < length; i++) {
        if (strchr(" \t\n'\"\\", path[i]))
            *command++ = '\\';
        *command++ = path[i];
    }
    *command = '\0';
    return STATUS_OK;
}

static void add_settings(uci_config *config, const flag_list *settings) {
    _Static_assert(UCI_MAX_SETTINGS >= 2 * FLAG_LIST_MAX + 6, "room for every flag");
    for (int i = 0; i < settings->count; i++)
        config->settings[config->setting_count++] = settings->items[i];
}

static status read_entrant(const raw_flags *raw, int which, match_request *request,
                           error_message *error) {
    /* The match gives the openings, and never asks an engine to ponder. */
    static const flag_list defaults = {2, {"Ponder=false", "OwnBook=false"}};
    const side_flags *side = &raw->sides[which];
    match_entrant *entrant = &request->entrants[which];
    uci_config *config = &entrant->config;
    entrant->name = side->name;
    config->command = side->command ? side->command : request->own_command;
    config->timeout_ns = llround(raw->timeout_seconds * NS_PER_SECOND);
    add_settings(config, &defaults);
    entrant->first_shared_setting = config->setting_count;
    add_settings(config, &raw->sides[BOTH].options);
    entrant->first_own_setting = config->setting_count;
    if (!side->command && raw->accel) {
        snprintf(request->accel_setting, sizeof request->accel_setting, "Accelerator=%s",
                 raw->accel);
        config->settings[config->setting_count++] = request->accel_setting;
    }
    if (!side->command && raw->ranks) {
        snprintf(request->ranks_setting, sizeof request->ranks_setting, "Threads=%d",
                 (int)raw->ranks);
        config->settings[config->setting_count++] = request->ranks_setting;
    }
    board_link link = BOARD_LINK_NONE;
    if (side->board && board_link_parse(side->board, &link, error) != STATUS_OK)
        return STATUS_BAD_INPUT;
    entrant->has_virtual_clock = link != BOARD_LINK_NONE || raw->node_ns;
    if (raw->node_ns) {
        snprintf(request->node_setting, sizeof request->node_setting, "NodeNanoseconds=%d",
                 (int)raw->node_ns);
        config->settings[config->setting_count++] = request->node_setting;
    }
    if (link != BOARD_LINK_NONE) {
        snprintf(request->board_settings[which], sizeof request->board_settings[which],
                 "VirtualBoard=%s", board_link_name(link));
        config->settings[config->setting_count++] = request->board_settings[which];
    }
    add_settings(config, &side->options);
    status result = side->command ? STATUS_OK : find_own_command(request->own_command, error);
    return result == STATUS_OK ? read_limits(raw, which, &request->match.limits[which], error)
                               : result;
}

static status interpret(const raw_flags *raw, match_request *request, error_message *error) {
    match_options *match = &request->match;
    int usual_games = raw->sprt ? MATCH_MAX_GAMES : DEFAULT_GAMES;
    match->games = raw->games ? (int)raw->games : usual_games;
    match->concurrency = min_int((int)raw->concurrency, match->games);
    match->margin_ns = raw->margin_ms * NS_PER_MS;
    match->sprt = raw->sprt ? &request->sprt : NULL;
    request->openings.plies = (int)raw->opening_plies;
    request->openings.seed = (uint64_t)raw->seed;
    if (raw->timeout_seconds <= 0)
        return error_set(error, STATUS_BAD_INPUT, "--timeout must be above 0");
    if ((raw->accel || raw->ranks) && raw->sides[0].command && raw->sides[1].command) {
        return error_set(error, STATUS_BAD_INPUT,
                         "--accel and --ranks are for an engine that is left as this program; for "
                         "a named one use --option1 or --option2");
    }
    status result = read_adjudication(raw, &match->rules, error);
    if (result == STATUS_OK && raw->sprt)
        result = read_sprt(raw->sprt, &request->sprt, error);
    for (int which = 0; which < MATCH_PLAYERS && result == STATUS_OK; which++)
        result = read_entrant(raw, which, request, error);
    return result;
}

bool match_flags_parse(int argc, char **argv, match_request *request, int *exit_status) {
    raw_flags raw = {.concurrency = 1, .opening_plies = -1, .seed = 1, .timeout_seconds = 60};
    request->event = "Zaffre match";
    if (!read_flags(argc, argv, &raw, request, exit_status))
        return false;
    error_message error;
    status result = interpret(&raw, request, &error);
    if (result != STATUS_OK)
        *exit_status = cli_fail(result, &error);
    return result == STATUS_OK;
}

static void write_text_setting(FILE *stream, const char *name, int which, const char *value) {
    fprintf(stream, "%s%d \"", name, which + 1);
    for (; *value; value++)
        fputc((unsigned char)*value < ' ' ? ' ' : *value, stream);
    fputs("\"\n", stream);
}

char *match_flags_settings(const match_request *request) {
    char *text = NULL;
    size_t length = 0;
    FILE *stream = open_memstream(&text, &length);
    if (!stream)
        return NULL;
    const match_options *match = &request->match;
    for (int which = 0; which < MATCH_PLAYERS; which++) {
        const match_entrant *entrant = &request->entrants[which];
        write_text_setting(stream, "engine", which, entrant->config.command);
        for (int i = entrant->first_shared_setting; i < entrant->config.setting_count; i++)
            write_text_setting(stream, "option", which, entrant->config.settings[i]);
        const player_limits *limits = &match->limits[which];
        char clock[TIME_CONTROL_TEXT_BYTES];
        time_control_format(&limits->clock, clock);
        fprintf(stream, "limits%d tc %s movetime %" PRId64 " nodes %" PRId64 " depth %" PRId64 "\n",
                which + 1, clock, limits->movetime_ms, limits->nodes, limits->depth);
    }
    const adjudication *rules = &match->rules;
    fprintf(stream, "margin %" PRId64 "\n", match->margin_ns / NS_PER_MS);
    fprintf(stream, "resign %d,%d\n", rules->resign_cp, rules->resign_moves);
    fprintf(stream, "draw %d,%d,%d\n", rules->draw_cp, rules->draw_moves, rules->draw_from_move);
    fprintf(stream, "max-moves %d\n", rules->max_moves);
    fprintf(stream, "seed %" PRIu64 "\n", request->openings.seed);
    fprintf(stream, "openings %016" PRIx64 "\n", openings_fingerprint(match->openings));
    if (fclose(stream) != 0) {
        free(text);
        return NULL;
    }
    return text;
}
