#include "accel/perft.h"

#include "chess/movegen.h"

static bool count(accel *device, const position *pos, int depth, accel_perft_totals *totals) {
    if (depth <= ACCEL_PERFT_DEPTH_MAX) {
        accel_job job = {.mode = ACCEL_JOB_PERFT, .pos = *pos, .depth = depth};
        accel_result result = accel_run(device, &job);
        totals->leaves += result.leaves;
        totals->cycles += result.cycles;
        totals->jobs++;
        return result.outcome == ACCEL_DONE;
    }
    chess_move moves[MOVES_MAX];
    int move_count = movegen_all(pos, moves);
    for (int i = 0; i < move_count; i++) {
        position next;
        position_play(pos, moves[i], &next);
        if (!count(device, &next, depth - 1, totals))
            return false;
    }
    return true;
}

status accel_perft(accel *device, const position *pos, int depth, accel_perft_totals *totals,
                   error_message *error) {
    *totals = (accel_perft_totals){.leaves = depth == 0};
    if (depth == 0 || count(device, pos, depth, totals))
        return STATUS_OK;
    return error_set(error, STATUS_FAILED, "the accelerator failed a perft job");
}
