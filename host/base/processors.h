/* What the machine has to work with. */
#pragma once
#include <sched.h>
#include <unistd.h>

/* The processors that this process may run on. */
static inline int processors_count(void) {
    cpu_set_t allowed;
    return sched_getaffinity(0, sizeof allowed, &allowed) == 0 ? CPU_COUNT(&allowed)
                                                               : (int)sysconf(_SC_NPROCESSORS_ONLN);
}
