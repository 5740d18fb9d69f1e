#include "base/clock.h"

#include <time.h>

static int64_t real_now_ns(const time_source *clock) {
    (void)clock;
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (int64_t)now.tv_sec * NS_PER_SECOND + now.tv_nsec;
}

static void real_sleep_ns(const time_source *clock, int64_t duration_ns) {
    (void)clock;
    struct timespec duration = {duration_ns / NS_PER_SECOND, duration_ns % NS_PER_SECOND};
    nanosleep(&duration, NULL);
}

const time_source *clock_real(void) {
    static const time_source real = {real_now_ns, real_sleep_ns};
    return &real;
}

static int64_t counted_now_ns(const time_source *clock) {
    return ((const counted_clock *)clock)->now_ns;
}

static void counted_sleep_ns(const time_source *clock, int64_t duration_ns) {
    ((const counted_clock *)clock)->self->now_ns += duration_ns;
}

const time_source *clock_counted(counted_clock *clock) {
    *clock = (counted_clock){{counted_now_ns, counted_sleep_ns}, clock, 0};
    return &clock->base;
}
