#include "cli/match_report.h"

#include <math.h>

#include "cli/match_figures.h"

enum { FIGURE_BYTES = 48, DETAIL_BYTES = 256 };

/* The error bar is left out until the games can tell. */
static const char *format_elo(double elo, double error, char text[FIGURE_BYTES]) {
    if (isnan(elo))
        return "-";
    snprintf(text, FIGURE_BYTES, isfinite(error) ? "%+.1f +/- %.1f" : "%+.1f", elo, error);
    return text;
}

void match_report_progress(const match_state *state, progress_bar *bar) {
    const match_plan *plan = state->plan;
    int shown = 0; /* in a round robin, the leader */
    while (!schedule_first_plays_all(&plan->schedule) && tally_place(&state->tally, shown) > 1)
        shown++;
    const match_score *score = &state->tally.engines[shown].score;
    strength_estimate estimate = statistics_estimate(score);
    char elo[FIGURE_BYTES];
    char llr[FIGURE_BYTES] = "";
    char leader[FIGURE_BYTES] = "";
    char detail[DETAIL_BYTES];
    if (plan->sprt)
        snprintf(llr, sizeof llr, "LLR %.2f  ", statistics_sprt(score, plan->sprt).llr);
    if (!schedule_first_plays_all(&plan->schedule))
        snprintf(leader, sizeof leader, "engine %d leads  ", shown + 1);
    snprintf(detail, sizeof detail, "%s%sElo %s  +%d =%d -%d", llr, leader,
             format_elo(estimate.elo, estimate.elo_error, elo), score->wins, score->draws,
             score->losses);
    progress_show(bar, state->tally.games, plan->sprt ? 0 : plan->games, detail);
}

void match_report_fault(const match_state *state, int index, const game_record *game) {
    char summary[RECORD_SUMMARY_BYTES];
    game_record_summary(game, summary);
    int engine = schedule_game(&state->plan->schedule, index).engines[game->offender];
    fprintf(stderr, "game %d, %s: %s\n", index + 1, state->names[engine], summary);
}

static void print_engines(const match_state *state) {
    int count = state->plan->schedule.engines;
    match_figure figures[MATCH_MAX_ENGINES][MATCH_FIGURES] = {0};
    printf("\n%-18s", "");
    for (int engine = 0; engine < count; engine++) {
        match_figures_of(state, engine, figures[engine]);
        printf("%*s %d", engine < 9 ? 9 : 8, "engine", engine + 1);
    }
    for (int row = 0; row < MATCH_FIGURES; row++) {
        if (!figures[0][row].heading)
            continue;
        printf("\n%-18s", figures[0][row].heading);
        for (int engine = 0; engine < count; engine++) {
            const match_figure *figure = &figures[engine][row];
            if (isnan(figure->value))
                printf(" %10s", "-");
            else
                printf(" %10.*f", figure->decimals, figure->value);
        }
    }
    printf("\n");
}

static void print_sprt(const sprt_test *test, const match_score *score) {
    const char *unit = test->is_normalised ? "nElo" : "Elo";
    sprt_state state = statistics_sprt(score, test);
    printf("SPRT     LLR %.2f (%.2f, %.2f): ", state.llr, state.lower, state.upper);
    if (state.verdict == SPRT_UNDECIDED)
        printf("undecided between %g and %g %s\n", test->elo0, test->elo1, unit);
    else if (state.verdict == SPRT_ACCEPT_H1)
        printf("H1 accepted, %g %s rather than %g\n", test->elo1, unit, test->elo0);
    else
        printf("H0 accepted, %g %s rather than %g\n", test->elo0, unit, test->elo1);
}

static void print_two_engines(const match_state *state) {
    const match_score *score = &state->tally.engines[0].score;
    printf("%s against %s\n", state->names[0], state->names[1]);
    printf("games    %d: +%d =%d -%d\n", match_score_games(score), score->wins, score->draws,
           score->losses);
    if (match_score_games(score) == 0)
        return;
    strength_estimate estimate = statistics_estimate(score);
    char text[FIGURE_BYTES];
    printf("score    %.1f%%", 100 * estimate.score);
    if (isfinite(estimate.score_error))
        printf(" +/- %.1f", 100 * estimate.score_error);
    printf("\nElo      %s%s%s\n", format_elo(estimate.elo, estimate.elo_error, text),
           isfinite(estimate.elo_error) ? " (95%)" : "",
           estimate.elo_is_clamped ? ", counting the sweep a quarter point short" : "");
    printf("nElo     %s\n",
           format_elo(estimate.normalised_elo, estimate.normalised_elo_error, text));
    printf("pairs    %d, %d, %d, %d, %d (from 0 to 2 points)\n", score->pairs[0], score->pairs[1],
           score->pairs[2], score->pairs[3], score->pairs[4]);
    if (state->plan->sprt)
        print_sprt(state->plan->sprt, score);
}

/* The name comes last, so that no length or script can put the columns out of line. */
static void print_standing(const match_state *state, int engine) {
    const engine_tally *own = &state->tally.engines[engine];
    int games = match_score_games(&own->score);
    strength_estimate estimate = statistics_estimate(&own->score);
    char text[FIGURE_BYTES];
    printf("%5d %8.1f %6d %5.1f%% %17s ", tally_place(&state->tally, engine),
           match_score_points(&own->score), games, games ? 100 * estimate.score : 0,
           format_elo(estimate.elo, estimate.elo_error, text));
    for (int other = 0; other < state->plan->schedule.engines; other++)
        if (match_score_games(&own->against[other]))
            printf(" %7.1f", match_score_points(&own->against[other]));
        else
            printf(" %7s", "-");
    printf("  %2d %s\n", engine + 1, state->names[engine]);
}

static void print_cross_table(const match_state *state) {
    const match_schedule *schedule = &state->plan->schedule;
    printf("%s of %d engines, %d games\n\n", schedule->is_gauntlet ? "Gauntlet" : "Round robin",
           schedule->engines, state->tally.games);
    printf("%5s %8s %6s %6s %17s ", "place", "points", "games", "score", "Elo (95%)");
    for (int other = 0; other < schedule->engines; other++)
        printf("%*s %d", other < 9 ? 6 : 5, "v", other + 1);
    printf("   engine\n");
    for (int place = 1; place <= schedule->engines; place++)
        for (int engine = 0; engine < schedule->engines; engine++)
            if (tally_place(&state->tally, engine) == place)
                print_standing(state, engine);
    printf("\n");
}

void match_report_summary(const match_state *state) {
    (state->plan->schedule.engines > 2 ? print_cross_table : print_two_engines)(state);
    if (state->tally.games == 0)
        return;
    const char *separator = "endings  ";
    for (int ending = 0; ending < ENDINGS; ending++) {
        if (state->tally.endings[ending] > 0) {
            printf("%s%s %d", separator, ending_name((record_ending)ending),
                   state->tally.endings[ending]);
            separator = ", ";
        }
    }
    printf("\n");
    print_engines(state);
}
