#include "lab/workout.h"

#include <math.h>
#include <stdlib.h>

#include "accel/job_line.h"
#include "base/random.h"
#include "base/util.h"
#include "core/wire.h"

enum { BETA_SPREAD = 30, NODE_BUDGET = 20000, POLL_NS = 10 * NS_PER_US, MODELLED_JOBS = 200 };

typedef struct {
    accel *device;
    const position *positions;
    int position_count, depth;
    rng random;
    int in_flight;
    int64_t jobs, failures;
    double nodes, cycles, loading_cycles;
    int load_turns[DEVICE_CAPACITY_MAX]; /* by tag */
} workout;

static accel_job next_job(workout *run, int tag) {
    const position *pos = &run->positions[rng_below(&run->random, run->position_count)];
    return (accel_job){.tag = (uint16_t)tag,
                       .features = ACCEL_FEATURES_PLAY,
                       .pos = *pos,
                       .depth = run->depth,
                       .beta = core_eval(accel_weights(run->device), pos) +
                               rng_between(&run->random, -BETA_SPREAD, BETA_SPREAD),
                       .node_budget = NODE_BUDGET};
}

static void submit_one(workout *run, int tag) {
    accel_job job = next_job(run, tag);
    run->load_turns[tag] = wire_load_turns(&job);
    run->in_flight += accel_submit(run->device, &job);
}

static void collect(workout *run, bool refills) {
    accel_result results[ACCEL_SLOTS];
    int count = accel_poll(run->device, results, ACCEL_SLOTS);
    for (const accel_result *result = results; result < results + count; result++) {
        run->in_flight--;
        run->jobs++;
        run->failures += result->outcome == ACCEL_FAILED;
        run->nodes += (double)result->nodes;
        run->cycles += (double)result->cycles;
        run->loading_cycles += run->load_turns[result->tag];
        if (refills)
            submit_one(run, result->tag);
    }
    if (accel_clock(run->device) && count == 0)
        clock_sleep_ns(accel_clock(run->device), POLL_NS);
}

/* A board's meter is read by asking it, so this goes on until a later reading has come. */
static accel_meter run_jobs(workout *run, int64_t jobs) {
    for (int64_t goal = run->jobs + jobs; run->jobs < goal && !run->failures;)
        collect(run, true);
    accel_meter stale;
    accel_meter fresh;
    accel_read_meter(run->device, &stale);
    do {
        collect(run, true);
        accel_read_meter(run->device, &fresh);
    } while (fresh.elapsed_ns == stale.elapsed_ns && !run->failures);
    return fresh;
}

static status divide_the_rest(workout *run, workout_report *report, error_message *error) {
    core_model *model = calloc(1, sizeof *model);
    if (!model)
        return error_set(error, STATUS_FAILED, "out of memory for the model");
    core_model_load(model, accel_weights(run->device), &core_margins_usual);
    run->random = (rng){0};
    for (int i = 0; i < MODELLED_JOBS; i++) {
        accel_job job = next_job(run, 0), normal;
        core_job_normalize(&job, &normal);
        core_model_start(model->slots, &normal);
        core_model_run(model->slots, INT64_MAX);
    }
    const uint64_t *turns = model->slots[0].turns_spent;
    double total = 0, rest = 1 - report->loading_share - report->entering_share;
    for (int kind = 0; kind < CORE_SPENT_KINDS; kind++)
        total += (double)turns[kind];
    for (int kind = 0; kind < CORE_SPENT_KINDS; kind++)
        report->spent_shares[kind] = rest * (double)turns[kind] / total;
    free(model);
    return STATUS_OK;
}

status workout_run(accel *device, const position *positions, int position_count, workout_plan plan,
                   workout_report *report, error_message *error) {
    workout run = {device, positions, position_count, .depth = plan.depth};
    int busy = plan.busy ? min_int(plan.busy, accel_capacity(device)) : accel_capacity(device);
    for (int tag = 0; tag < busy; tag++)
        submit_one(&run, tag);
    accel_meter start = run_jobs(&run, busy / 2);
    run.jobs = 0;
    run.nodes = run.cycles = run.loading_cycles = 0;
    accel_meter end = run_jobs(&run, plan.jobs);

    double seconds = (double)(end.elapsed_ns - start.elapsed_ns) / NS_PER_SECOND;
    double down = (double)(end.bytes_down - start.bytes_down);
    double up = (double)(end.bytes_up - start.bytes_up);
    const board_link_facts *link = board_link_facts_of(end.link);
    /* Bytes are counted as they are queued, so this can run a little ahead of the link. */
    double carried = link->is_half_duplex ? down + up : fmax(down, up);
    *report = (workout_report){
        .depth = plan.depth,
        .busy = plan.busy,
        .jobs = run.jobs,
        .seconds = seconds,
        .jobs_per_second = (double)run.jobs / seconds,
        .nodes_per_job = run.nodes / (double)run.jobs,
        .cycles_per_node = run.cycles / run.nodes,
        .core_use =
            (double)(end.busy_ns - start.busy_ns) / NS_PER_SECOND / seconds / accel_slots(device),
        .link_use = fmin(carried / seconds / (double)(link->bytes_per_second * end.links), 1),
        .loading_share = run.loading_cycles / run.cycles,
        .entering_share = run.nodes / run.cycles,
    };
    /* The jobs that ended may hold more nodes than the time did, as long ones straddle its start.
     */
    double cores = (double)accel_slots(device) / ACCEL_SLOTS;
    report->positions_per_second =
        fmin(run.nodes / seconds,
             report->core_use * cores * end.clock_khz * 1000 / report->cycles_per_node);

    for (int tag = 0; tag < accel_capacity(device); tag++)
        accel_cancel(device, (uint16_t)tag);
    while (run.in_flight > 0)
        collect(&run, false);
    accel_forget(device);
    error_message news = {""};
    accel_take_news(device, &news);
    return run.failures ? error_set(error, STATUS_FAILED, "the board failed a job: %s", news.text)
                        : divide_the_rest(&run, report, error);
}
