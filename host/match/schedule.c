#include "match/schedule.h"

int schedule_pairings(const match_schedule *schedule) {
    int others = schedule->engines - 1;
    return schedule->is_gauntlet ? others : schedule->engines * others / 2;
}

scheduled_game schedule_game(const match_schedule *schedule, int index) {
    int pair = index / 2;
    int pairings = schedule_pairings(schedule);
    /* The first engine's pairings come first, and are all that a gauntlet has. */
    int first = 0;
    int skipped = pair % pairings;
    for (int later = schedule->engines - 1; skipped >= later; later--, first++)
        skipped -= later;
    int second = first + 1 + skipped;
    bool is_return = index & 1;
    return (scheduled_game){pair / pairings,
                            {is_return ? second : first, is_return ? first : second}};
}
