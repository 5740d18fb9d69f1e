#include "search/root/time_budget.h"

#include <math.h>

#include "base/clock.h"
#include "base/util.h"

static const double MAXIMUM_CLOCK_SHARE = 0.6;
static const double LAST_MOVE_CLOCK_SHARE = 0.9;
static const double FACTOR_BY_STABILITY[] = {1.7, 1.3, 1.1, 1.0, 0.92, 0.86, 0.8};
static const double FACTOR_BY_CORES[] = {
    [CORES_UNDECIDED] = 1, [CORES_SURE] = 0.75, [CORES_OPPOSED] = 1.35};
static const double SCORE_FACTOR_MIN = 0.85, SCORE_FACTOR_MAX = 1.6;

static int64_t to_ns(double ms) {
    return ms < 1e12 ? (int64_t)(ms * NS_PER_MS) : INT64_MAX;
}

time_budget time_budget_plan(const search_limits *limits, const search_settings *settings) {
    const search_numbers *tuned = &settings->numbers;
    time_budget budget = {INT64_MAX, INT64_MAX};
    if (limits->has_clock) {
        double clock = (double)limits->clock_ms;
        /* A clock below the overhead still buys a shallow search. */
        double usable = fmax(0, fmax(clock - settings->move_overhead_ms, clock / 16));
        double moves = limits->moves_to_go > 0
                           ? fmin(limits->moves_to_go + 1, tuned->time_moves_left)
                           : tuned->time_moves_left;
        double target = usable / moves +
                        fmax(0, (double)limits->increment_ms) * tuned->time_increment_percent / 100;
        double share = limits->moves_to_go == 1 ? LAST_MOVE_CLOCK_SHARE : MAXIMUM_CLOCK_SHARE;
        double maximum = fmin(target * tuned->time_maximum_percent / 100, usable * share);
        budget = (time_budget){to_ns(fmin(target, maximum)), to_ns(maximum)};
    }
    if (limits->movetime_ms > 0 && to_ns((double)limits->movetime_ms) < budget.maximum_ns)
        budget.maximum_ns = to_ns((double)limits->movetime_ms);
    return budget;
}

int64_t time_budget_allowance_ns(const time_budget *budget, const search_progress *progress,
                                 const search_numbers *tuned) {
    if (budget->target_ns == INT64_MAX)
        return INT64_MAX;
    double stability = FACTOR_BY_STABILITY[min_int(progress->stable_iterations,
                                                   COUNT_OF(FACTOR_BY_STABILITY) - 1)];
    double score =
        fmin(SCORE_FACTOR_MAX, fmax(SCORE_FACTOR_MIN, 1 + progress->score_drop_cp *
                                                              tuned->time_drop_permille / 1000.0));
    double share = (tuned->time_share_base_percent -
                    tuned->time_share_slope_percent * progress->best_move_share) /
                   100;
    return to_ns((double)budget->target_ns / NS_PER_MS * stability * score * share *
                 FACTOR_BY_CORES[progress->cores]);
}
