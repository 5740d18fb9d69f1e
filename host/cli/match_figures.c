#include "cli/match_figures.h"

#include <math.h>
#include <string.h>

#include "base/clock.h"

void match_figures_of(const match_state *state, int engine, match_figure figures[MATCH_FIGURES]) {
    const engine_tally *own = &state->tally.engines[engine];
    bool has_clock = state->plan->entrants[engine].limits.clock.period_count > 0;
    const match_figure made[MATCH_FIGURES] = {
        {"time_forfeits", "time forfeits", true, 0, own->faults[ENDING_TIME_FORFEIT]},
        {"illegal_moves", "illegal moves", true, 0, own->faults[ENDING_ILLEGAL_MOVE]},
        {"crashes", "crashes", true, 0, own->faults[ENDING_CRASH]},
        {"hangs", "hangs", true, 0, own->faults[ENDING_HANG]},
        {"overruns", state->plan->margin_ns > 0 ? "saved by margin" : NULL, true, 0, own->overruns},
        {"lowest_clock_ms", "lowest clock, ms", false, 1,
         has_clock && own->moves ? (double)own->lowest_clock_ns / NS_PER_MS : NAN},
        {"moves", NULL, true, 0, (double)own->moves},
        {"seconds", NULL, false, 0, own->seconds},
        {"mean_depth", "mean depth", false, 1,
         own->scored_moves ? (double)own->depth_sum / (double)own->scored_moves : 0},
        {"nps", "nodes/s", false, 0, own->seconds > 0 ? round(own->nodes / own->seconds) : 0},
    };
    memcpy(figures, made, sizeof made);
}
