#include "engine/best_lines.h"

#include <string.h>

#include "base/util.h"

void best_lines_add(best_lines *lines, const search_report *report) {
    if (report->pv.length == 0)
        return;
    int old = 0;
    while (old < lines->count && lines->items[old].pv.moves[0] != report->pv.moves[0])
        old++;
    /* A newcomer pushes the last line out, unless its own place is a new one. */
    if (old == lines->count && report->line_number > lines->count)
        lines->count++;
    old = min_int(old, lines->count - 1);
    int place = min_int(report->line_number - 1, old);
    memmove(&lines->items[place + 1], &lines->items[place], (size_t)(old - place) * sizeof *report);
    lines->items[place] = *report;
}
