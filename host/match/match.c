#include "match/match.h"

#include <stdlib.h>

enum { SKIPS_SHOWN = 10 };

struct engine_match {
    match_state state;
    match_listener listener;
    match_control *control;
    opening_set *openings;
    match_roster roster;
    match_archive *archive;
    char *settings;
    char time_controls[MATCH_MAX_ENGINES][TIME_CONTROL_TEXT_BYTES];
};

static void tell(const engine_match *match, const error_message *note) {
    match->listener.on_note(match->listener.context, note);
}

static void on_skip(void *context, const error_message *reason) {
    engine_match *match = context;
    if (match->state.skipped_openings++ < SKIPS_SHOWN) {
        error_message note = *reason;
        error_prefix(&note, STATUS_OK, "skipped an opening: ");
        tell(match, &note);
    }
}

static status load_openings(engine_match *match, error_message *error) {
    match_state *state = &match->state;
    opening_options options = state->plan->openings;
    options.on_skip = on_skip;
    options.context = match;
    status result = openings_open(&options, &match->openings, error);
    if (result != STATUS_OK)
        return result;
    error_message note;
    if (state->skipped_openings > SKIPS_SHOWN) {
        error_set(&note, STATUS_OK, "skipped %d openings in all", state->skipped_openings);
        tell(match, &note);
    }
    tell(match, openings_note(match->openings));
    state->openings = openings_count(match->openings);
    int64_t fresh_games = 2LL * state->openings * schedule_pairings(&state->plan->schedule);
    if (fresh_games > 0 && fresh_games < state->plan->games) {
        error_set(&note, STATUS_OK,
                  "the openings repeat after %d games; repeated games make error bars too small",
                  (int)fresh_games);
        tell(match, &note);
    }
    return STATUS_OK;
}

static status open_archive(engine_match *match, error_message *error) {
    match_state *state = &match->state;
    const match_plan *plan = state->plan;
    match->settings = plan_settings(plan, match->openings);
    if (!match->settings)
        return error_set(error, STATUS_FAILED, "out of memory");
    archive_options options = {
        .journal_path = plan->journal_path,
        .pgn_path = plan->pgn_path,
        .settings = match->settings,
        .event = plan->event,
        .is_chess960 = plan->openings.is_chess960,
    };
    for (int engine = 0; engine < plan->schedule.engines; engine++) {
        time_control_format(&plan->entrants[engine].limits.clock, match->time_controls[engine]);
        options.time_controls[engine] = match->time_controls[engine];
        options.names[engine] = state->names[engine] = match->roster.names[engine];
    }
    status result = archive_open(&options, &state->tally, &match->archive, error);
    if (result != STATUS_OK)
        return result;
    tell(match, error);
    state->resumed_games = state->tally.games;
    if (state->resumed_games > 0) {
        error_set(error, STATUS_OK, "resuming with the %d games in %s", state->resumed_games,
                  plan->journal_path);
        tell(match, error);
    }
    return STATUS_OK;
}

status match_open(const match_plan *plan, const match_listener *listener, match_control *control,
                  engine_match **opened, error_message *error) {
    engine_match *match = calloc(1, sizeof *match);
    if (!match)
        return error_set(error, STATUS_FAILED, "out of memory");
    match->state.plan = plan;
    match->state.tally.schedule = plan->schedule;
    match->listener = *listener;
    match->control = control;
    status result = load_openings(match, error);
    if (result == STATUS_OK)
        result = roster_open(&match->roster, plan, &control->stop, error);
    if (result == STATUS_OK) {
        tell(match, error);
        result = open_archive(match, error);
    }
    if (result != STATUS_OK) {
        match_close(match);
        return result;
    }
    *opened = match;
    return STATUS_OK;
}

void match_close(engine_match *match) {
    if (!match)
        return;
    roster_close(&match->roster);
    archive_close(match->archive);
    openings_close(match->openings);
    free(match->settings);
    free(match);
}

status match_play(engine_match *match, error_message *error) {
    tables_options options = {
        .plan = match->state.plan,
        .openings = match->openings,
        .roster = &match->roster,
        .archive = match->archive,
        .control = match->control,
        .on_game = match->listener.on_game,
        .context = match->listener.context,
    };
    return tables_play(&options, &match->state.tally, error);
}

const match_state *match_current_state(const engine_match *match) {
    return &match->state;
}
