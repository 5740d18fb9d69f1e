/* Time controls, and one side of a chess clock. It reads no clock itself: it is told how long each
 * move took, so it runs as well on simulated time. */
#pragma once
#include <stdbool.h>
#include <stdint.h>

#include "base/error.h"

enum { TIME_CONTROL_MAX_PERIODS = 4, TIME_CONTROL_TEXT_BYTES = 192 };

typedef struct {
    int moves; /* 0 for the rest of the game */
    int64_t time_ns;
    int64_t increment_ns;
} time_period;

/* The last period repeats. With no periods there is no clock. */
typedef struct {
    int period_count;
    time_period periods[TIME_CONTROL_MAX_PERIODS];
} time_control;

/* Reads PGN's form, in seconds: periods of [MOVES/]TIME[+INCREMENT], joined by colons. */
status time_control_parse(const char *text, time_control *control, error_message *error);

/* The same form; "-" for no clock. */
void time_control_format(const time_control *control, char text[TIME_CONTROL_TEXT_BYTES]);

typedef struct {
    time_control control;
    int period;
    int moves_to_go; /* in this period, or 0 */
    int64_t remaining_ns;
} game_clock;

game_clock game_clock_start(const time_control *control);

static inline bool game_clock_is_used(const game_clock *clock) {
    return clock->control.period_count > 0;
}

static inline int64_t game_clock_increment_ns(const game_clock *clock) {
    return clock->control.periods[clock->period].increment_ns;
}

/* Charges a move, to no less than zero, then adds the increment and any new period's time. Whether
 * the flag fell is for the caller to judge first. */
void game_clock_press(game_clock *clock, int64_t elapsed_ns);
