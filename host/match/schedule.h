/* Who meets whom in each game. Games 2n and 2n+1 are a pair on one opening, and the engine with the
 * lower number has White in the even one. Every pairing plays an opening before the next opening
 * begins, so standings are fair at any time, and more games can be added at the end. */
#pragma once
#include "base/line_reader.h"
#include "chess/types.h"

enum { MATCH_MAX_ENGINES = 16, MATCH_MAX_GAMES = 1000000 / LIMIT_DIVISOR };

typedef struct {
    int engines;      /* at least two */
    bool is_gauntlet; /* the first meets each of the others; otherwise all meet all */
} match_schedule;

typedef struct {
    int opening;
    int engines[COLORS];
} scheduled_game;

int schedule_pairings(const match_schedule *schedule);

/* `index` counts from 0. */
scheduled_game schedule_game(const match_schedule *schedule, int index);

/* Whether the first engine is in every game, so that its score is the match's. */
static inline bool schedule_first_plays_all(const match_schedule *schedule) {
    return schedule->is_gauntlet || schedule->engines == 2;
}
