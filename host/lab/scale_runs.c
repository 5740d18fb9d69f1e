#include "lab/scale_runs.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "base/clock.h"
#include "base/process.h"
#include "base/text.h"
#include "base/util.h"
#include "lab/bench_positions.h"

enum { NUMBER_BYTES = 32, PATH_BYTES = 64, LOOK_NS = 20 * NS_PER_MS, GRACE_MS = 1000 };

typedef struct {
    const scale_plan *plan;
    bool has_cores;
    int ranks;
    char platform[PATH_BYTES], hostfile[PATH_BYTES];
} setting;

/* SimGrid's defaults would charge 100 us for each look at the inbox, scale the latency and
 * bandwidth to fit an old cluster, and hold a message until it is asked for. */
static const char *const settings[] = {"--cfg=smpi/simulate-computation:no",
                                       "--cfg=smpi/privatization:no",
                                       "--cfg=smpi/test:1e-7",
                                       "--cfg=smpi/grow-injected-times:no",
                                       "--cfg=smpi/lat-factor:0:1",
                                       "--cfg=smpi/bw-factor:0:1",
                                       "--cfg=smpi/async-small-thresh:8192",
                                       "--cfg=network/crosstraffic:0",
                                       "--log=root.thresh:error"};

/* A message crosses two links, so each has half of the 10 us. */
static bool describe_platform(const char *platform, const char *hostfile, int hosts, int ranks) {
    FILE *out = fopen(platform, "w");
    if (!out)
        return false;
    fprintf(out,
            "<?xml version='1.0'?>\n<!DOCTYPE platform SYSTEM 'https://simgrid.org/simgrid.dtd'>\n"
            "<platform version='4.1'><cluster id='zaffre' prefix='host' suffix='' radical='0-%d' "
            "speed='1Gf' bw='10Gbps' lat='5us' sharing_policy='SPLITDUPLEX' loopback_bw='10GBps' "
            "loopback_lat='0.5us'/></platform>\n",
            hosts - 1);
    if (fclose(out) != 0 || !(out = fopen(hostfile, "w")))
        return false;
    for (int rank = 0; rank < ranks; rank++)
        fprintf(out, "host%d\n", rank * hosts / ranks);
    return fclose(out) == 0;
}

/* Each position has a process of its own, as SimGrid 3.32 never frees its record of a message that
 * was taken with MPI_Test. */
static status start_search(const setting *where, int index, double depth, process **search,
                           error_message *error) {
    const scale_plan *plan = where->plan;
    char numbers[5][NUMBER_BYTES];
    snprintf(numbers[0], NUMBER_BYTES, "%d", where->ranks);
    snprintf(numbers[1], NUMBER_BYTES, "%" PRId64, plan->node_ns);
    snprintf(numbers[2], NUMBER_BYTES, "%g", plan->seconds);
    snprintf(numbers[3], NUMBER_BYTES, "%.0f", depth);
    snprintf(numbers[4], NUMBER_BYTES, "%d", index * bench_position_count / (int)plan->positions);
    const char *argv[PROCESS_MAX_WORDS] = {
        "smpirun", "-np", numbers[0], "-platform", where->platform, "-hostfile", where->hostfile};
    int count = 7;
    for (int i = 0; i < COUNT_OF(settings); i++)
        argv[count++] = settings[i];
    const char *own[] = {plan->module, numbers[1], where->has_cores ? "1" : "0",
                         numbers[2],   numbers[3], numbers[4]};
    memcpy(&argv[count], own, sizeof own);
    process_options options = {argv, .input = STREAM_NULL, .output = STREAM_PIPE,
                               .gentle_orphaning = true};
    return process_start(&options, search, error);
}

/* PROCESS_READY once the figures are in. */
static process_io read_figures(process *search, double figures[FIGURES]) {
    char *line;
    process_io heard = process_read_line(search, clock_now_ns(clock_real()) + LOOK_NS, &line);
    if (heard != PROCESS_READY)
        return heard;
    const char *word = text_next_word(&line);
    if (!word || strcmp(word, "position") != 0)
        return PROCESS_TIMED_OUT;
    for (int i = 0; i < FIGURES; i++)
        figures[i] = strtod(line, &line);
    return PROCESS_READY;
}

static status run_searches(const setting *where, double figures[][FIGURES], error_message *error) {
    process *searches[BENCH_POSITIONS_MAX] = {0};
    int started = 0;
    status result = STATUS_OK;
    for (int done = 0; done < where->plan->positions && result == STATUS_OK;) {
        if (started < where->plan->positions && started - done < where->plan->concurrency) {
            result =
                start_search(where, started, figures[started][DEPTH], &searches[started], error);
            started++;
        }
        for (int i = 0; i < started && result == STATUS_OK; i++) {
            process_io heard =
                searches[i] ? read_figures(searches[i], figures[i]) : PROCESS_TIMED_OUT;
            if (heard == PROCESS_CLOSED) {
                result = error_set(error, STATUS_FAILED, "the simulation of %d ranks ended early",
                                   where->ranks);
            } else if (heard == PROCESS_READY) {
                process_close(searches[i], GRACE_MS);
                searches[i] = NULL;
                done++;
            }
        }
    }
    for (int i = 0; i < started; i++)
        process_close(searches[i], GRACE_MS);
    return result;
}

status scale_simulate(const scale_plan *plan, bool has_cores, int hosts, int ranks,
                      double figures[][FIGURES], error_message *error) {
    char folder[] = "/tmp/zaffre-XXXXXX";
    bool has_folder = mkdtemp(folder);
    setting where = {plan, has_cores, .ranks = ranks};
    snprintf(where.platform, PATH_BYTES, "%s/platform.xml", folder);
    snprintf(where.hostfile, PATH_BYTES, "%s/hosts", folder);
    status result = has_folder && describe_platform(where.platform, where.hostfile, hosts, ranks)
                        ? run_searches(&where, figures, error)
                        : error_set(error, STATUS_FAILED, "cannot write to %s", folder);
    unlink(where.platform);
    unlink(where.hostfile);
    rmdir(folder);
    return result;
}
