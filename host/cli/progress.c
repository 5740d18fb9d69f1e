#include "cli/progress.h"

#include <inttypes.h>
#include <stdio.h>
#include <sys/ioctl.h>
#include <unistd.h>

#include "base/clock.h"

enum { REDRAW_MS = 200, LINE_MS = 10000, BAR_CELLS = 16, TEXT_BYTES = 256, LEFT_BYTES = 48 };

progress_bar progress_start(const char *unit) {
    int64_t now_ns = clock_now_ns(clock_real());
    return (progress_bar){.unit = unit, .start_ns = now_ns, .shown_ns = now_ns};
}

double progress_seconds(const progress_bar *bar) {
    return clock_seconds_since(clock_real(), bar->start_ns);
}

void progress_clear(progress_bar *bar) {
    if (bar->is_drawn)
        fputs("\r\033[K", stderr);
    bar->is_drawn = false;
}

static void describe(const progress_bar *bar, int64_t done, int64_t total, const char *detail,
                     char text[TEXT_BYTES]) {
    char of[LEFT_BYTES] = "";
    char left[LEFT_BYTES] = "";
    if (total > 0)
        snprintf(of, sizeof of, " of %" PRId64, total);
    if (done > bar->first_done && done < total) {
        double seconds = clock_seconds_since(clock_real(), bar->first_ns) * (double)(total - done) /
                         (double)(done - bar->first_done);
        int64_t whole = (int64_t)seconds;
        snprintf(left, sizeof left, ", %" PRId64 ":%02d:%02d left", whole / 3600,
                 (int)(whole / 60 % 60), (int)(whole % 60));
    }
    snprintf(text, TEXT_BYTES, "%" PRId64 "%s %s%s%s%s", done, of, bar->unit, left,
             detail ? "  " : "", detail ? detail : "");
}

/* A line that wrapped could not be drawn over. */
static void draw(int64_t done, int64_t total, const char *text) {
    struct winsize window = {0};
    int room = ioctl(STDERR_FILENO, TIOCGWINSZ, &window) == 0 && window.ws_col ? window.ws_col : 80;
    char cells[BAR_CELLS + 1] = "";
    for (int i = 0; i < BAR_CELLS && total > 0; i++)
        cells[i] = (double)done / (double)total * BAR_CELLS >= i + 1 ? '#' : '.';
    room -= BAR_CELLS + 2;
    fprintf(stderr, "\r%s %.*s\033[K", cells, room > 0 ? room : 0, text);
}

void progress_show(progress_bar *bar, int64_t done, int64_t total, const char *detail) {
    int64_t now_ns = clock_now_ns(clock_real());
    if (!bar->first_ns || done < bar->first_done) {
        bar->first_ns = now_ns;
        bar->first_done = done;
    }
    bool is_last = total > 0 && done >= total;
    int64_t waited_ms = (now_ns - bar->shown_ns) / NS_PER_MS;
    if (!is_last && waited_ms < REDRAW_MS)
        return;
    bool redraws = !is_last && isatty(STDERR_FILENO);
    if (!is_last && !redraws && waited_ms < LINE_MS)
        return;
    char text[TEXT_BYTES];
    describe(bar, done, total, detail, text);
    if (redraws) {
        draw(done, total, text);
        bar->is_drawn = true;
    } else {
        progress_clear(bar);
        fprintf(stderr, "%6.0f s  %s\n", progress_seconds(bar), text);
    }
    bar->shown_ns = now_ns;
    bar->first_ns = is_last ? 0 : bar->first_ns;
}
