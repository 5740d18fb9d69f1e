#include "cli/match_json.h"

#include <math.h>

#include "base/json.h"
#include "cli/match_figures.h"

static void put_score(json_writer *json, const match_score *score) {
    strength_estimate estimate = statistics_estimate(score);
    json_put_int(json, "games", match_score_games(score));
    json_put_int(json, "wins", score->wins);
    json_put_int(json, "draws", score->draws);
    json_put_int(json, "losses", score->losses);
    json_put_real(json, "points", match_score_points(score));
    json_put_real(json, "score_percent", 100 * estimate.score);
    json_put_real(json, "score_error_percent", 100 * estimate.score_error);
    json_put_real(json, "elo", estimate.elo);
    json_put_real(json, "elo_error", estimate.elo_error);
    json_put_bool(json, "elo_clamped", estimate.elo_is_clamped);
    json_put_real(json, "normalised_elo", estimate.normalised_elo);
    json_put_real(json, "normalised_elo_error", estimate.normalised_elo_error);
    json_put_real(json, "los", estimate.superiority);
    json_open_array(json, "pentanomial");
    for (int i = 0; i < PAIR_OUTCOMES; i++)
        json_put_int(json, NULL, score->pairs[i]);
    json_close_array(json);
}

static void put_sprt(json_writer *json, const sprt_test *test, const match_score *score) {
    static const char *const verdicts[] = {"undecided", "H0", "H1"};
    sprt_state state = statistics_sprt(score, test);
    json_open_object(json, "sprt");
    json_put_string(json, "model", test->is_normalised ? "normalised" : "logistic");
    json_put_real(json, "elo0", test->elo0);
    json_put_real(json, "elo1", test->elo1);
    json_put_real(json, "llr", state.llr);
    json_put_real(json, "lower", state.lower);
    json_put_real(json, "upper", state.upper);
    json_put_string(json, "verdict", verdicts[state.verdict]);
    json_close_object(json);
}

static void put_engine(json_writer *json, const match_state *state, int engine) {
    match_figure figures[MATCH_FIGURES];
    match_figures_of(state, engine, figures);
    json_open_object(json, NULL);
    json_put_string(json, "name", state->names[engine]);
    json_put_int(json, "place", tally_place(&state->tally, engine));
    put_score(json, &state->tally.engines[engine].score);
    for (const match_figure *figure = figures; figure < figures + MATCH_FIGURES; figure++)
        if (figure->is_count)
            json_put_int(json, figure->key, llround(figure->value));
        else
            json_put_real(json, figure->key, figure->value);
    json_close_object(json);
}

static void put_cross_table(json_writer *json, const match_tally *tally) {
    json_open_array(json, "cross_table");
    for (int engine = 0; engine < tally->schedule.engines; engine++) {
        json_open_array(json, NULL);
        for (int other = 0; other < tally->schedule.engines; other++) {
            const match_score *score = &tally->engines[engine].against[other];
            if (match_score_games(score) == 0) {
                json_put_value(json, NULL, NULL);
                continue;
            }
            json_open_object(json, NULL);
            put_score(json, score);
            json_close_object(json);
        }
        json_close_array(json);
    }
    json_close_array(json);
}

void match_json_print(const match_state *state, double seconds) {
    const match_plan *plan = state->plan;
    const match_tally *tally = &state->tally;
    const char *tournament = plan->schedule.is_gauntlet ? "gauntlet" : "round_robin";
    json_writer json = json_begin(stdout);
    json_put_string(&json, "format", plan->schedule.engines > 2 ? tournament : "match");
    if (schedule_first_plays_all(&plan->schedule))
        put_score(&json, &tally->engines[0].score);
    else
        json_put_int(&json, "games", tally->games);
    if (plan->sprt)
        put_sprt(&json, plan->sprt, &tally->engines[0].score);
    json_open_array(&json, "engines");
    for (int engine = 0; engine < plan->schedule.engines; engine++)
        put_engine(&json, state, engine);
    json_close_array(&json);
    if (plan->schedule.engines > 2)
        put_cross_table(&json, tally);
    json_open_object(&json, "endings");
    for (int ending = ENDING_NONE + 1; ending < ENDINGS; ending++)
        json_put_int(&json, ending_name((record_ending)ending), tally->endings[ending]);
    json_close_object(&json);
    json_put_int(&json, "openings", state->openings);
    json_put_int(&json, "skipped_openings", state->skipped_openings);
    json_put_int(&json, "resumed_games", state->resumed_games);
    json_put_bool(&json, "finished", plan_is_finished(plan, tally));
    json_put_real(&json, "seconds", seconds);
    json_end(&json);
}
