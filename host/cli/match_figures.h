/* What `zaffre match` tells of each engine's conduct and speed, in its table and in JSON alike. */
#pragma once
#include "match/match.h"

enum { MATCH_FIGURES = 10 };

typedef struct {
    const char *key;
    const char *heading; /* NULL if it is not for the table */
    bool is_count;
    int decimals;
    double value; /* NaN if it is not known */
} match_figure;

void match_figures_of(const match_state *state, int engine, match_figure figures[MATCH_FIGURES]);
