#include "match/plan.h"

#include <inttypes.h>
#include <stdlib.h>

#include "base/clock.h"

bool plan_is_decided(const match_plan *plan, const match_tally *tally) {
    return plan->sprt &&
           statistics_sprt(&tally->engines[0].score, plan->sprt).verdict != SPRT_UNDECIDED;
}

bool plan_is_finished(const match_plan *plan, const match_tally *tally) {
    int index = 0;
    while (index < plan->games && tally_has_game(tally, index))
        index++;
    return index == plan->games || plan_is_decided(plan, tally);
}

static void write_text(FILE *stream, const char *name, int engine, const char *value) {
    fprintf(stream, "%s%d \"", name, engine + 1);
    for (; *value; value++)
        fputc((unsigned char)*value < ' ' ? ' ' : *value, stream);
    fputs("\"\n", stream);
}

static void write_entrant(FILE *stream, const match_entrant *entrant, int engine) {
    write_text(stream, "engine", engine, entrant->config.command);
    for (int i = entrant->first_shared_setting; i < entrant->config.setting_count; i++)
        write_text(stream, "option", engine, entrant->config.settings[i]);
    const player_limits *limits = &entrant->limits;
    char clock[TIME_CONTROL_TEXT_BYTES];
    time_control_format(&limits->clock, clock);
    fprintf(stream, "limits%d tc %s movetime %" PRId64 " nodes %" PRId64 " depth %" PRId64 "\n",
            engine + 1, clock, limits->movetime_ms, limits->nodes, limits->depth);
}

char *plan_settings(const match_plan *plan, const opening_set *openings) {
    char *text = NULL;
    size_t length = 0;
    FILE *stream = open_memstream(&text, &length);
    if (!stream)
        return NULL;
    const match_schedule *schedule = &plan->schedule;
    if (schedule->engines > 2)
        fprintf(stream, "%s %d\n", schedule->is_gauntlet ? "gauntlet" : "round-robin",
                schedule->engines);
    for (int engine = 0; engine < schedule->engines; engine++)
        write_entrant(stream, &plan->entrants[engine], engine);
    const adjudication *rules = &plan->rules;
    fprintf(stream, "margin %" PRId64 "\n", plan->margin_ns / NS_PER_MS);
    fprintf(stream, "resign %d,%d\n", rules->resign_cp, rules->resign_moves);
    fprintf(stream, "draw %d,%d,%d\n", rules->draw_cp, rules->draw_moves, rules->draw_from_move);
    fprintf(stream, "max-moves %d\n", rules->max_moves);
    fprintf(stream, "seed %" PRIu64 "\n", plan->openings.seed);
    fprintf(stream, "openings %016" PRIx64 "\n", openings_fingerprint(openings));
    if (fclose(stream) != 0) {
        free(text);
        return NULL;
    }
    return text;
}
