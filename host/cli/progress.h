/* How far long work has come, on standard error: a bar that is redrawn on a terminal, and
 * elsewhere a line every ten seconds and at the end. */
#pragma once
#include <stdbool.h>
#include <stdint.h>

typedef struct {
    const char *unit; /* what is counted, such as "games" */
    int64_t start_ns, shown_ns;
    int64_t first_ns, first_done; /* the first call's, since work may have been resumed */
    bool is_drawn;
} progress_bar;

progress_bar progress_start(const char *unit);

/* Cheap enough for every step. `total` is 0 if it is not known, and `detail` may be NULL. */
void progress_show(progress_bar *bar, int64_t done, int64_t total, const char *detail);

/* Takes the bar off the terminal, before anything else is printed. Reaching the total does too. */
void progress_clear(progress_bar *bar);

double progress_seconds(const progress_bar *bar);
