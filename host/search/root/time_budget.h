/* How long to think about one move. */
#pragma once
#include "search/search.h"
#include "search/settings.h"

/* Both count from the start of the move; INT64_MAX is no limit. */
typedef struct {
    int64_t target_ns;  /* for a move of usual difficulty; checked between iterations */
    int64_t maximum_ns; /* the search is cut off here */
} time_budget;

time_budget time_budget_plan(const search_limits *limits, const search_settings *settings);

/* What the cores make of the best move. */
typedef enum { CORES_UNDECIDED, CORES_SURE, CORES_OPPOSED } core_opinion;

/* What the iterations so far say about the move's difficulty. */
typedef struct {
    int stable_iterations;  /* in a row with the same best move */
    int score_drop_cp;      /* since a few iterations ago */
    double best_move_share; /* of the nodes, from 0 to 1 */
    core_opinion cores;
} search_progress;

/* The time after which no new iteration should start. */
int64_t time_budget_allowance_ns(const time_budget *budget, const search_progress *progress,
                                 const search_numbers *tuned);
