#include "cli/match_flags.h"

#include <math.h>
#include <string.h>

#include "base/clock.h"
#include "base/text.h"
#include "base/util.h"
#include "cli/command.h"
#include "cli/match_engine_flags.h"

enum { DEFAULT_GAMES = 100, MAX_NUMBERS = 4 };

typedef struct {
    match_engine_flags engines;
    const char *resign, *draw, *sprt, *sprt_model;
    int64_t games, concurrency, opening_plies, seed, max_moves, margin_ms;
    bool is_round_robin;
} raw_flags;

static bool read_flags(int argc, char **argv, raw_flags *raw, match_request *request,
                       int *exit_status) {
    match_plan *plan = &request->plan;
    // clang-format off
    const flag flags[] = {
        {"--margin", "MS", "how far an engine may overrun its clock (default: 0)",
         .integer = &raw->margin_ms, .max = 100000000},
        {"--games", "N", "for each two engines that meet (default: 100; with --sprt, until it "
         "decides)", .integer = &raw->games, .min = 1, .max = MATCH_MAX_GAMES},
        {"--round-robin", NULL, "every engine meets every other (the default)",
         .on = &raw->is_round_robin},
        {"--gauntlet", NULL, "the first engine meets the others, and they do not meet each other",
         .on = &plan->schedule.is_gauntlet},
        {"--concurrency", "N", "games at a time (default: 1)",
         .integer = &raw->concurrency, .min = 1, .max = MATCH_MAX_CONCURRENCY},
        {"--chess960", NULL, "play Chess960: from random starts, or from those of --openings",
         .on = &plan->openings.is_chess960},
        {"--openings", "FILE", "PGN or EPD; each is played with both colours (default: random)",
         .text = &plan->openings.path},
        {"--opening-plies", "N", "cut PGN openings here; the length of random ones (default: 8)",
         .integer = &raw->opening_plies, .max = OPENING_MAX_PLIES},
        {"--seed", "S", "shuffles or makes up the openings (default: 1)",
         .integer = &raw->seed, .max = INT64_MAX},
        {"--in-order", NULL, "do not shuffle the file", .on = &plan->openings.in_order},
        {"--resign", "CP,MOVES", "a win once both engines see this lead for so many moves",
         .text = &raw->resign},
        {"--draw", "CP,MOVES,FROM", "a draw once both see no more than this, from move FROM on",
         .text = &raw->draw},
        {"--max-moves", "N", "a draw this many moves after the opening",
         .integer = &raw->max_moves, .min = 1, .max = PGN_MAX_PLIES / 2},
        {"--sprt", "ELO0,ELO1", "stop when one is accepted; ,ALPHA,BETA may follow (default: 0.05)",
         .text = &raw->sprt},
        {"--sprt-model", "MODEL", "the kind of Elo in --sprt: logistic (the default) or normalised",
         .text = &raw->sprt_model},
        {"--journal", "FILE", "keep games here; the same command then resumes the match",
         .text = &plan->journal_path},
        {"--pgn", "FILE", "add the games to this file", .text = &plan->pgn_path},
        {"--event", "TEXT", "the PGN's Event tag", .text = &plan->event},
        {"--log", "FILE", "add every line to and from the engines", .text = &plan->log_path},
        {"--quiet", NULL, "no progress line", .on = &request->quiet},
        {"--json", NULL, "end with one line of JSON", .on = &request->json},
        {0},
    };
    // clang-format on
    const flag_syntax syntax = {
        .usage = "match [options]",
        .description = "Plays two UCI engines against each other, and measures the first one's "
                       "gain in Elo. With --engine3, --option3 and so on, up to 16, it plays a "
                       "round robin or a gauntlet and prints a cross table. An engine that "
                       "crashes, hangs, runs out of time or moves illegally loses that game only.",
        .flags = match_engine_flags_start(&raw->engines),
        .more_flags = flags,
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

static status read_sprt(const raw_flags *raw, sprt_test *test, error_message *error) {
    static const char *const models[] = {"logistic", "normalised", "normalized"};
    int model = raw->sprt_model ? text_index_of(raw->sprt_model, models, COUNT_OF(models)) : 0;
    if (model == COUNT_OF(models))
        return error_set(error, STATUS_BAD_INPUT,
                         "--sprt-model is logistic or normalised, not \"%.60s\"", raw->sprt_model);
    int most = model ? SPRT_MAX_NORMALISED_ELO : SPRT_MAX_ELO;
    double values[MAX_NUMBERS] = {0, 0, 0.05, 0.05};
    int count = read_numbers(raw->sprt, -most, most, values);
    *test = (sprt_test){values[0], values[1], values[2], values[3], model > 0};
    if ((count != 2 && count != 4) || test->elo0 >= test->elo1 ||
        fmin(test->alpha, test->beta) <= 0 || fmax(test->alpha, test->beta) >= 0.5) {
        return error_set(error, STATUS_BAD_INPUT,
                         "--sprt takes two rising Elo values within %d, then if you wish two error "
                         "rates between 0 and 0.5, such as 0,5 or 0,5,0.05,0.1, not \"%.60s\"",
                         most, raw->sprt);
    }
    return STATUS_OK;
}

static status read_schedule(const raw_flags *raw, match_plan *plan, error_message *error) {
    int pairings = schedule_pairings(&plan->schedule);
    int usual_games = raw->sprt ? MATCH_MAX_GAMES : DEFAULT_GAMES;
    int64_t games = raw->games ? raw->games : usual_games;
    if (raw->is_round_robin && plan->schedule.is_gauntlet)
        return error_set(error, STATUS_BAD_INPUT, "give --gauntlet or --round-robin, not both");
    if (pairings > 1 && raw->sprt)
        return error_set(error, STATUS_BAD_INPUT, "--sprt compares two engines, and there are %d",
                         plan->schedule.engines);
    if (pairings > 1 && games % 2)
        return error_set(error, STATUS_BAD_INPUT,
                         "with more than two engines --games must be even, for fair colours");
    if (games * pairings > MATCH_MAX_GAMES)
        return error_set(error, STATUS_BAD_INPUT,
                         "%d pairings of %d games pass the limit of %d games in all", pairings,
                         (int)games, MATCH_MAX_GAMES);
    plan->games = (int)games * pairings;
    plan->concurrency = min_int((int)raw->concurrency, plan->games);
    return STATUS_OK;
}

static status interpret(const raw_flags *raw, match_request *request, error_message *error) {
    match_plan *plan = &request->plan;
    plan->margin_ns = raw->margin_ms * NS_PER_MS;
    plan->sprt = raw->sprt ? &request->sprt : NULL;
    plan->openings.plies = (int)raw->opening_plies;
    plan->openings.seed = (uint64_t)raw->seed;
    if (raw->sprt_model && !raw->sprt)
        return error_set(error, STATUS_BAD_INPUT, "--sprt-model needs --sprt, such as --sprt 0,5");
    status result = read_adjudication(raw, &plan->rules, error);
    if (result == STATUS_OK && raw->sprt)
        result = read_sprt(raw, &request->sprt, error);
    if (result == STATUS_OK)
        result = match_engine_flags_read(&raw->engines, plan, error);
    return result == STATUS_OK ? read_schedule(raw, plan, error) : result;
}

bool match_flags_parse(int argc, char **argv, match_request *request, int *exit_status) {
    raw_flags raw = {.concurrency = 1, .opening_plies = -1, .seed = 1};
    request->plan.event = "Zaffre match";
    if (!read_flags(argc, argv, &raw, request, exit_status))
        return false;
    error_message error;
    status result = interpret(&raw, request, &error);
    if (result != STATUS_OK)
        *exit_status = cli_fail(result, &error);
    return result == STATUS_OK;
}
