#include <stddef.h>
#include <string.h>

#include "accel/backend.h"
#include "accel/core_rules.h"
#include "base/util.h"
#include "chess/movegen.h"

enum { MEN_MAX = 16 }; /* of one side */

static bool within(int value, int low, int high) {
    return value >= low && value <= high;
}

bool job_normalize(const accel_job *job, accel_job *normal) {
    if (max_int(bb_count(job->pos.by_color[WHITE]), bb_count(job->pos.by_color[BLACK])) > MEN_MAX)
        return false;
    if (job->mode == ACCEL_JOB_PERFT) {
        *normal = (accel_job){.tag = job->tag,
                              .mode = job->mode,
                              .pos = job->pos,
                              .depth = job->depth,
                              .node_budget = job->node_budget};
        if (!within(job->depth, 1, ACCEL_PERFT_DEPTH_MAX))
            return false;
    } else {
        if (job->mode != ACCEL_JOB_SEARCH || (job->features & ~(unsigned)ACCEL_FEATURES_ALL) ||
            !within(job->depth, 0, ACCEL_DEPTH_MAX) || !within(job->ply_limit, 0, ACCEL_PLY_MAX) ||
            !within(job->history_length, 0, ACCEL_HISTORY_MAX))
            return false;
        memcpy(normal, job, offsetof(accel_job, history));
        normal->beta = clamp_int(job->beta, -SCORE_MATE, SCORE_INFINITE);
        normal->bias = clamp_int(job->bias, -SCORE_EVAL_MAX, SCORE_EVAL_MAX);
        normal->history_length =
            min_int(min_int(job->history_length, job->pos.rule50), CORE_LOOK_BACK - 1);
        /* Keys of 0 stand for positions that do not count. */
        while (normal->history_length > 0 &&
               job->history[job->history_length - normal->history_length] == 0)
            normal->history_length--;
        memcpy(normal->history, job->history + job->history_length - normal->history_length,
               (size_t)normal->history_length * sizeof job->history[0]);
    }
    if (job->first_move && !movegen_is_legal(&job->pos, job->first_move))
        normal->first_move = MOVE_NONE;
    normal->pos.rule50 = (uint8_t)min_int(job->pos.rule50, CORE_FIFTY_MOVES);
    if (!normal->node_budget)
        normal->node_budget = UINT32_MAX;
    if (!normal->ply_limit)
        normal->ply_limit = ACCEL_PLY_MAX;
    return true;
}
