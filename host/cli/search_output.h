/* How the searching commands show scores, lines and counters. */
#pragma once
#include "base/json.h"
#include "search/search.h"

enum { SCORE_TEXT_BYTES = 24 };

/* Such as "+0.35" or "mate -3". Returns `text`. */
char *output_score(int score, char text[SCORE_TEXT_BYTES]);

/* Prints up to `max_plies` of a line, in SAN with move numbers. */
void output_variation(const position *start, const variation *pv, int max_plies);

/* A table of where the nodes were searched. Prints nothing for one rank with no cores. */
void output_division(const search_counters *by_rank, int ranks);

/* The keys of the counters, and `nodes`, `seconds` and `nps`. */
void output_counters_json(json_writer *json, const search_counters *counters, double seconds);
