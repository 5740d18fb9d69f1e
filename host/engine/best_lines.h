/* A search's best lines so far, gathered from its reports. An iteration that is cut short renews
 * only the first few, so the later ones may be a ply shallower. */
#pragma once
#include "search/search.h"

/* Zeroed, it is empty. Large: keep it on the heap. */
typedef struct {
    int count;
    search_report items[MOVES_MAX];
} best_lines;

/* Give it each report, and at last the result's `best`. No move begins two lines. */
void best_lines_add(best_lines *lines, const search_report *report);
