#include "match/game_clock.h"

#include <math.h>
#include <stdio.h>
#include <string.h>

#include "base/clock.h"
#include "base/text.h"

enum { MAX_SECONDS = 100000, MAX_PERIOD_MOVES = 1000 };

/* Ends `text` at the first `separator`, and returns what followed it, or NULL. */
static char *cut_at(char *text, char separator) {
    char *found = strchr(text, separator);
    if (found)
        *found++ = '\0';
    return found;
}

static bool parse_seconds(char *text, int64_t *time_ns) {
    double seconds = 0;
    if (!text_to_double(text_trim(text), &seconds) || !(seconds >= 0 && seconds <= MAX_SECONDS))
        return false;
    *time_ns = llround(seconds * 1000) * NS_PER_MS;
    return true;
}

static bool parse_period(char *text, time_period *period) {
    char *increment = cut_at(text, '+');
    char *time = cut_at(text, '/');
    int64_t moves = 0;
    if (time && (!text_to_int(text_trim(text), &moves) || moves < 1 || moves > MAX_PERIOD_MOVES))
        return false;
    period->moves = (int)moves;
    return parse_seconds(time ? time : text, &period->time_ns) &&
           (!increment || parse_seconds(increment, &period->increment_ns)) &&
           period->time_ns + period->increment_ns > 0;
}

status time_control_parse(const char *text, time_control *control, error_message *error) {
    char copy[TIME_CONTROL_TEXT_BYTES];
    bool is_valid = snprintf(copy, sizeof copy, "%s", text) < (int)sizeof copy;
    time_control parsed = {0};
    for (char *period = copy, *next = NULL; period && is_valid; period = next) {
        next = cut_at(period, ':');
        int index = parsed.period_count++;
        is_valid = index < TIME_CONTROL_MAX_PERIODS &&
                   parse_period(period, &parsed.periods[index]) &&
                   (!next || parsed.periods[index].moves > 0);
    }
    if (!is_valid) {
        return error_set(
            error, STATUS_BAD_INPUT,
            "\"%.60s\" is not a time control; write [MOVES/]SECONDS[+INCREMENT], such "
            "as 3+0.03 or 40/60, with up to %d seconds and %d periods joined by colons",
            text, MAX_SECONDS, TIME_CONTROL_MAX_PERIODS);
    }
    *control = parsed;
    return STATUS_OK;
}

void time_control_format(const time_control *control, char text[TIME_CONTROL_TEXT_BYTES]) {
    const char *end = text + TIME_CONTROL_TEXT_BYTES;
    snprintf(text, TIME_CONTROL_TEXT_BYTES, "-");
    for (int i = 0; i < control->period_count; i++) {
        const time_period *period = &control->periods[i];
        if (i > 0)
            *text++ = ':';
        if (period->moves > 0)
            text += snprintf(text, (size_t)(end - text), "%d/", period->moves);
        text +=
            snprintf(text, (size_t)(end - text), "%.9g", (double)period->time_ns / NS_PER_SECOND);
        if (period->increment_ns > 0) {
            text += snprintf(text, (size_t)(end - text), "+%.9g",
                             (double)period->increment_ns / NS_PER_SECOND);
        }
    }
}

game_clock game_clock_start(const time_control *control) {
    const time_period *first = &control->periods[0];
    return (game_clock){
        .control = *control,
        .moves_to_go = first->moves,
        /* "0+1" must leave time for the first move. */
        .remaining_ns = first->time_ns > 0 ? first->time_ns : first->increment_ns,
    };
}

void game_clock_press(game_clock *clock, int64_t elapsed_ns) {
    clock->remaining_ns = elapsed_ns < clock->remaining_ns ? clock->remaining_ns - elapsed_ns : 0;
    clock->remaining_ns += game_clock_increment_ns(clock);
    if (clock->moves_to_go > 0 && --clock->moves_to_go == 0) {
        clock->period += clock->period + 1 < clock->control.period_count;
        clock->moves_to_go = clock->control.periods[clock->period].moves;
        clock->remaining_ns += clock->control.periods[clock->period].time_ns;
    }
}
