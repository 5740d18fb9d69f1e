/* Time as an object, so that the same code runs on the wall clock and on a simulated one. */
#pragma once
#include <stdint.h>

enum { NS_PER_US = 1000, NS_PER_MS = 1000000, NS_PER_SECOND = 1000000000 };

typedef struct time_source time_source;
struct time_source {
    int64_t (*now_ns)(const time_source *clock); /* never goes back */
    void (*sleep_ns)(const time_source *clock, int64_t duration_ns);
};

/* The machine's monotonic clock. */
const time_source *clock_real(void);

/* A clock that moves only when it is slept on. It must stay where it was made. */
typedef struct counted_clock counted_clock;
struct counted_clock {
    time_source base;
    counted_clock *self;
    int64_t now_ns;
};

const time_source *clock_counted(counted_clock *clock);

static inline int64_t clock_now_ns(const time_source *clock) {
    return clock->now_ns(clock);
}

static inline void clock_sleep_ns(const time_source *clock, int64_t duration_ns) {
    clock->sleep_ns(clock, duration_ns);
}

static inline double clock_seconds_since(const time_source *clock, int64_t start_ns) {
    return (double)(clock_now_ns(clock) - start_ns) / NS_PER_SECOND;
}
