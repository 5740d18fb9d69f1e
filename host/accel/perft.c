#include "accel/perft.h"

#include "base/util.h"
#include "chess/movegen.h"

enum { JOBS_MAX = 4 * ACCEL_SLOTS };

typedef struct {
    accel *device;
    int job_depth;
    bool failed;
    int free_count;
    uint16_t free_tags[JOBS_MAX];
    accel_perft_totals *totals;
} perft_run;

static void wait_until(perft_run *run, int in_flight) {
    for (accel_result result; JOBS_MAX - run->free_count > in_flight;) {
        if (accel_poll(run->device, &result, 1)) {
            run->totals->leaves += result.leaves;
            run->totals->cycles += result.cycles;
            run->totals->jobs++;
            run->failed |= result.outcome != ACCEL_DONE;
            run->free_tags[run->free_count++] = result.tag;
        }
    }
}

static void count(perft_run *run, const position *pos, int depth) {
    if (depth == run->job_depth) {
        wait_until(run, JOBS_MAX - 1);
        accel_job job = {.tag = run->free_tags[--run->free_count],
                         .mode = ACCEL_JOB_PERFT,
                         .pos = *pos,
                         .depth = depth};
        accel_submit(run->device, &job);
        return;
    }
    chess_move moves[MOVES_MAX];
    int move_count = movegen_all(pos, moves);
    for (int i = 0; i < move_count && !run->failed; i++) {
        position next;
        position_play(pos, moves[i], &next);
        count(run, &next, depth - 1);
    }
}

status accel_perft(accel *device, const position *pos, int depth, accel_perft_totals *totals,
                   error_message *error) {
    *totals = (accel_perft_totals){.leaves = depth == 0};
    /* The host plays the first plies of a deep count, so that there is a job for every slot. */
    perft_run run = {.device = device,
                     .totals = totals,
                     .job_depth =
                         depth <= 2 ? depth : clamp_int(depth - 2, 2, ACCEL_PERFT_DEPTH_MAX)};
    for (; run.free_count < JOBS_MAX; run.free_count++)
        run.free_tags[run.free_count] = (uint16_t)run.free_count;
    if (depth > 0)
        count(&run, pos, depth);
    wait_until(&run, 0);
    return run.failed ? error_set(error, STATUS_FAILED, "the accelerator failed a perft job")
                      : STATUS_OK;
}
