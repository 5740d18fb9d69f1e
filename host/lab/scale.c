#include "lab/scale.h"

#include <math.h>
#include <string.h>

#include "base/clock.h"
#include "lab/bench_positions.h"

static void summarize(const scale_experiment *plan, double one[][FIGURES], double many[][FIGURES],
                      int row, scale_curve *out) {
    double ranks = plan->hosts[row] * (double)plan->ranks_per_host;
    double count = (double)plan->runs.positions;
    double sums[FIGURES] = {0};
    double log_time = 0;
    double log_nodes = 0;
    for (int i = 0; i < plan->runs.positions; i++) {
        log_time += log(many[i][ELAPSED_NS] / one[i][ELAPSED_NS]) / count;
        log_nodes += log(many[i][NODES] / one[i][NODES]) / count;
        for (int figure = 0; figure < FIGURES; figure++)
            sums[figure] += many[i][figure];
    }
    out->seconds[row] = sums[ELAPSED_NS] / count / NS_PER_SECOND;
    out->speedup[row] = exp(-log_time);
    out->efficiency[row] = exp(log_nodes - log_time) / ranks;
    out->overhead[row] = exp(log_nodes) - 1;
    out->scouted[row] = sums[SCOUTED] / sums[NODES];
    out->cancelled[row] = sums[CANCELLED] / sums[NODES];
    out->idle[row] = sums[IDLE_NS] / sums[ELAPSED_NS] / ranks;
    out->messages[row] = sums[MESSAGES] / sums[ELAPSED_NS] * NS_PER_SECOND / ranks;
}

status scale_measure(const scale_experiment *plan, bool has_cores, scale_listener *tell,
                     scale_curve *out, error_message *error) {
    double one[BENCH_POSITIONS_MAX][FIGURES] = {{0}};
    double many[BENCH_POSITIONS_MAX][FIGURES];
    status result = scale_simulate(&plan->runs, has_cores, 1, 1, one, error);
    for (int row = 0; row < plan->row_count && result == STATUS_OK; row++) {
        int hosts = (int)plan->hosts[row];
        int ranks = hosts * (int)plan->ranks_per_host;
        memcpy(many, one, sizeof many);
        if (ranks > 1 && (result = scale_simulate(&plan->runs, has_cores, hosts, ranks, many,
                                                  error)) != STATUS_OK)
            break;
        summarize(plan, one, many, row, out);
        tell(out, row, hosts);
    }
    return result;
}
