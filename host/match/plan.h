/* All that is decided about a match before it begins. With more than two engines it is a gauntlet
 * or a round robin. */
#pragma once
#include "match/entrant.h"
#include "match/openings.h"
#include "match/referee.h"
#include "match/tally.h"

enum { MATCH_MAX_CONCURRENCY = 256 };

/* Large: keep it on the heap. */
typedef struct {
    match_schedule schedule;
    match_entrant entrants[MATCH_MAX_ENGINES];
    int games; /* of all pairings together */
    int concurrency;
    opening_options openings;
    adjudication rules;
    int64_t margin_ns;
    const sprt_test *sprt; /* ends a match of two engines once it decides; may be NULL */
    const char *journal_path, *pgn_path, *log_path; /* each may be NULL */
    const char *event;
} match_plan;

bool plan_is_decided(const match_plan *plan, const match_tally *tally); /* by its SPRT */

/* Whether every game is played, or the SPRT has decided. */
bool plan_is_finished(const match_plan *plan, const match_tally *tally);

/* Everything that decides how games go, as lines for the archive. The caller frees it. NULL when
 * memory runs out. */
char *plan_settings(const match_plan *plan, const opening_set *openings);
