/* Line charts as SVG, side by side. */
#pragma once
#include <stdbool.h>

#include "base/error.h"

enum { PLOT_SERIES_MAX = 4 };

typedef struct {
    const char *name; /* NULL ends a panel's list */
    const double *values;
    bool is_reference; /* dashed, with no dots */
} plot_series;

typedef struct {
    const char *title, *x_label;
    int count;
    const double *xs; /* rising */
    plot_series series[PLOT_SERIES_MAX];
} plot_panel;

/* Replaces the file whole or not at all. Values that are not finite are left out. */
status plot_save(const char *path, const char *title, const plot_panel *panels, int panel_count,
                 error_message *error);
