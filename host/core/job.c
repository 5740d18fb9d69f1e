#include "core/job.h"

#include <stddef.h>
#include <string.h>

#include "base/util.h"
#include "chess/movegen.h"
#include "core/core_rules.h"

enum { MEN_MAX = 16 }; /* of one side */

static bool within(int value, int low, int high) {
    return value >= low && value <= high;
}

bool core_job_normalize(const core_job *job, core_job *normal) {
    if (max_int(bb_count(job->pos.by_color[WHITE]), bb_count(job->pos.by_color[BLACK])) > MEN_MAX)
        return false;
    if (job->mode == CORE_JOB_PERFT) {
        *normal = (core_job){.tag = job->tag,
                             .mode = job->mode,
                             .pos = job->pos,
                             .depth = job->depth,
                             .node_budget = job->node_budget};
        if (!within(job->depth, 1, CORE_PERFT_DEPTH_MAX))
            return false;
    } else {
        if (job->mode != CORE_JOB_SEARCH || (job->features & ~(unsigned)CORE_FEATURES_ALL) ||
            !within(job->depth, 0, CORE_JOB_DEPTH_MAX) ||
            !within(job->generation, 0, CORE_GENERATIONS - 1) ||
            !within(job->report_depth, 0, CORE_JOB_DEPTH_MAX) ||
            !within(job->ply_limit, 0, CORE_PLY_MAX) ||
            !within(job->history_length, 0, CORE_JOB_HISTORY_MAX))
            return false;
        memcpy(normal, job, offsetof(core_job, history));
        normal->excluded = job->excluded;
        normal->skipped = job->skipped;
        normal->shares = job->shares;
        normal->generation = job->generation;
        normal->report_depth = job->report_depth;
        normal->takes_help = job->takes_help && job->shares;
        normal->uses_annex = job->uses_annex && job->shares && job->features & CORE_FEATURE_HASH;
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
        normal->ply_limit = CORE_PLY_MAX;
    return true;
}
