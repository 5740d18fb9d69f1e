#include "cli/match_report.h"

#include <math.h>
#include <unistd.h>

#include "base/clock.h"
#include "base/json.h"
#include "base/util.h"

enum { LOGGED_PROGRESS_SECONDS = 5 };

static const struct {
    record_ending ending;
    const char *key, *heading;
} faults[] = {
    {ENDING_TIME_FORFEIT, "time_forfeits", "time forfeits"},
    {ENDING_ILLEGAL_MOVE, "illegal_moves", "illegal moves"},
    {ENDING_CRASH, "crashes", "crashes"},
    {ENDING_HANG, "hangs", "hangs"},
};

/* Writes nothing until the games can tell. */
static void print_error_bar(FILE *stream, double error) {
    if (isfinite(error))
        fprintf(stream, " +/- %.1f", error);
}

void match_report_clear(const match_report *report) {
    if (report->last_progress_ns && isatty(STDERR_FILENO))
        fputs("\r\033[K", stderr);
}

void match_report_progress(match_report *report) {
    bool is_terminal = isatty(STDERR_FILENO);
    if (!is_terminal && report->last_progress_ns &&
        clock_seconds_since(clock_real(), report->last_progress_ns) < LOGGED_PROGRESS_SECONDS)
        return;
    match_report_clear(report);
    report->last_progress_ns = clock_now_ns(clock_real());
    const match_options *options = report->options;
    const match_score *score = &report->tally->score;
    strength_estimate estimate = statistics_estimate(score);
    int games = match_score_games(score);
    fprintf(stderr, options->sprt ? "%d games" : "%d/%d games", games, options->games);
    fprintf(stderr, "  +%d =%d -%d  %.1f%%  Elo %+.1f", score->wins, score->draws, score->losses,
            100 * estimate.score, estimate.elo);
    print_error_bar(stderr, estimate.elo_error);
    if (options->sprt) {
        fprintf(stderr, "  LLR %.2f", statistics_sprt(score, options->sprt).llr);
    } else if (games < options->games) {
        double pace =
            clock_seconds_since(clock_real(), report->start_ns) / (games - report->resumed_games);
        long left = lround(pace * (options->games - games));
        fprintf(stderr, "  %ld:%02ld:%02ld left", left / 3600, left / 60 % 60, left % 60);
    }
    fputs(is_terminal ? "" : "\n", stderr);
}

void match_report_fault(const match_report *report, int index, const game_record *game) {
    char summary[RECORD_SUMMARY_BYTES];
    game_record_summary(game, summary);
    match_report_clear(report);
    fprintf(stderr, "game %d, %s: %s\n", index + 1,
            report->names[tally_player(index, game->offender)], summary);
}

static double mean_depth(const player_tally *side) {
    return side->scored_moves ? (double)side->depth_sum / (double)side->scored_moves : 0;
}

static double nodes_per_second(const player_tally *side) {
    return side->seconds > 0 ? side->nodes / side->seconds : 0;
}

static double lowest_clock_ms(const match_report *report, int which) {
    const player_tally *side = &report->tally->players[which];
    bool has_clock = report->options->limits[which].clock.period_count > 0;
    return has_clock && side->moves ? (double)side->lowest_clock_ns / NS_PER_MS : NAN;
}

static void print_row(const char *heading, int decimals, double first, double second) {
    printf("%-18s", heading);
    const double values[MATCH_PLAYERS] = {first, second};
    for (int which = 0; which < MATCH_PLAYERS; which++)
        if (isnan(values[which]))
            printf(" %10s", "-");
        else
            printf(" %10.*f", decimals, values[which]);
    printf("\n");
}

static void print_engines(const match_report *report) {
    const player_tally *one = &report->tally->players[0];
    const player_tally *two = &report->tally->players[1];
    printf("\n%-18s %10s %10s\n", "", "engine 1", "engine 2");
    for (int i = 0; i < COUNT_OF(faults); i++) {
        print_row(faults[i].heading, 0, one->faults[faults[i].ending],
                  two->faults[faults[i].ending]);
    }
    if (report->options->margin_ns > 0)
        print_row("saved by margin", 0, one->overruns, two->overruns);
    print_row("lowest clock, ms", 1, lowest_clock_ms(report, 0), lowest_clock_ms(report, 1));
    print_row("mean depth", 1, mean_depth(one), mean_depth(two));
    print_row("nodes/s", 0, nodes_per_second(one), nodes_per_second(two));
}

static void print_sprt(const sprt_test *test, const match_score *score) {
    sprt_state state = statistics_sprt(score, test);
    printf("SPRT     LLR %.2f (%.2f, %.2f): ", state.llr, state.lower, state.upper);
    if (state.verdict == SPRT_UNDECIDED)
        printf("undecided between %g and %g Elo\n", test->elo0, test->elo1);
    else if (state.verdict == SPRT_ACCEPT_H1)
        printf("H1 accepted, %g Elo rather than %g\n", test->elo1, test->elo0);
    else
        printf("H0 accepted, %g Elo rather than %g\n", test->elo0, test->elo1);
}

void match_report_summary(const match_report *report) {
    const match_score *score = &report->tally->score;
    printf("%s against %s\n", report->names[0], report->names[1]);
    printf("games    %d: +%d =%d -%d\n", match_score_games(score), score->wins, score->draws,
           score->losses);
    if (match_score_games(score) == 0)
        return;
    strength_estimate estimate = statistics_estimate(score);
    printf("score    %.1f%%", 100 * estimate.score);
    print_error_bar(stdout, 100 * estimate.score_error);
    printf("\nElo      %+.1f", estimate.elo);
    print_error_bar(stdout, estimate.elo_error);
    printf("%s%s\n", isfinite(estimate.elo_error) ? " (95%)" : "",
           estimate.elo_is_clamped ? ", counting the sweep a quarter point short" : "");
    printf("pairs    %d, %d, %d, %d, %d (from 0 to 2 points)\n", score->pairs[0], score->pairs[1],
           score->pairs[2], score->pairs[3], score->pairs[4]);
    if (report->options->sprt)
        print_sprt(report->options->sprt, score);
    const char *separator = "endings  ";
    for (int ending = 0; ending < ENDINGS; ending++) {
        if (report->tally->endings[ending] > 0) {
            printf("%s%s %d", separator, ending_name((record_ending)ending),
                   report->tally->endings[ending]);
            separator = ", ";
        }
    }
    printf("\n");
    print_engines(report);
}

static void write_engine(json_writer *json, const match_report *report, int which) {
    const player_tally *side = &report->tally->players[which];
    json_open_object(json, NULL);
    json_put_string(json, "name", report->names[which]);
    for (int i = 0; i < COUNT_OF(faults); i++)
        json_put_int(json, faults[i].key, side->faults[faults[i].ending]);
    json_put_int(json, "overruns", side->overruns);
    json_put_real(json, "lowest_clock_ms", lowest_clock_ms(report, which));
    json_put_int(json, "moves", side->moves);
    json_put_real(json, "seconds", side->seconds);
    json_put_real(json, "mean_depth", mean_depth(side));
    json_put_real(json, "nps", round(nodes_per_second(side)));
    json_close_object(json);
}

static void write_sprt(json_writer *json, const sprt_test *test, const match_score *score) {
    static const char *const verdicts[] = {"undecided", "H0", "H1"};
    sprt_state state = statistics_sprt(score, test);
    json_open_object(json, "sprt");
    json_put_real(json, "elo0", test->elo0);
    json_put_real(json, "elo1", test->elo1);
    json_put_real(json, "llr", state.llr);
    json_put_real(json, "lower", state.lower);
    json_put_real(json, "upper", state.upper);
    json_put_string(json, "verdict", verdicts[state.verdict]);
    json_close_object(json);
}

void match_report_json(const match_report *report) {
    const match_score *score = &report->tally->score;
    strength_estimate estimate = statistics_estimate(score);
    json_writer json = json_begin(stdout);
    json_put_int(&json, "games", match_score_games(score));
    json_put_int(&json, "wins", score->wins);
    json_put_int(&json, "draws", score->draws);
    json_put_int(&json, "losses", score->losses);
    json_put_real(&json, "score_percent", 100 * estimate.score);
    json_put_real(&json, "score_error_percent", 100 * estimate.score_error);
    json_put_real(&json, "elo", estimate.elo);
    json_put_real(&json, "elo_error", estimate.elo_error);
    json_put_bool(&json, "elo_clamped", estimate.elo_is_clamped);
    json_put_real(&json, "los", estimate.superiority);
    json_open_array(&json, "pentanomial");
    for (int i = 0; i < PAIR_OUTCOMES; i++)
        json_put_int(&json, NULL, score->pairs[i]);
    json_close_array(&json);
    if (report->options->sprt)
        write_sprt(&json, report->options->sprt, score);
    json_open_array(&json, "engines");
    for (int which = 0; which < MATCH_PLAYERS; which++)
        write_engine(&json, report, which);
    json_close_array(&json);
    json_open_object(&json, "endings");
    for (int ending = ENDING_NONE + 1; ending < ENDINGS; ending++)
        json_put_int(&json, ending_name((record_ending)ending), report->tally->endings[ending]);
    json_close_object(&json);
    json_put_int(&json, "openings", openings_count(report->options->openings));
    json_put_int(&json, "skipped_openings", report->skipped_openings);
    json_put_int(&json, "resumed_games", report->resumed_games);
    json_put_bool(&json, "finished", match_is_finished(report->options, report->tally));
    json_put_real(&json, "seconds", clock_seconds_since(clock_real(), report->start_ns));
    json_end(&json);
}
