#include "minimax.h"

#include <string.h>

#include "base/util.h"
#include "chess/movegen.h"

typedef struct {
    const accel_job *job;
    const chip_weights *weights;
    int64_t nodes_left;
    uint64_t keys[ACCEL_HISTORY_MAX + ACCEL_PLY_MAX + 1];
} walk;

static int evaluate(const walk *tree, const position *pos) {
    int bias = clamp_int(tree->job->bias, -SCORE_EVAL_MAX, SCORE_EVAL_MAX);
    int score = chip_eval(tree->weights, pos) + (pos->side == tree->job->pos.side ? bias : -bias);
    return clamp_int(score, -SCORE_EVAL_MAX, SCORE_EVAL_MAX);
}

static bool is_drawn(const walk *tree, const position *pos, int here) {
    for (int back = 4; back <= pos->rule50 && back <= here; back += 2) {
        if (tree->keys[here - back] == pos->key)
            return true;
    }
    return pos->rule50 >= 100;
}

static bool in_quiescence(const position *pos, chess_move move) {
    if (move_is_promotion(move))
        return move_kind(move) == MOVE_PROMOTE_QUEEN;
    return position_victim(pos, move) != NO_TYPE;
}

static int value(walk *tree, const position *pos, int depth, int ply, chess_move last) {
    const accel_job *job = tree->job;
    if (--tree->nodes_left < 0)
        return 0;
    tree->keys[job->history_length + ply] = pos->key;
    chess_move moves[MOVES_MAX];
    int count = movegen_all(pos, moves);
    if (count == 0)
        return pos->checkers ? -(SCORE_MATE - ply) : SCORE_DRAW;
    if (ply > 0 && is_drawn(tree, pos, job->history_length + ply))
        return SCORE_DRAW;
    if (ply == (job->ply_limit ? job->ply_limit : ACCEL_PLY_MAX))
        return evaluate(tree, pos);

    bool quiescent = depth <= 0 && !pos->checkers;
    bool recaptures_only = quiescent && depth <= -4 && job->features & ACCEL_QUIESCENCE_LIMIT;
    if (depth > 0 && pos->checkers && job->features & ACCEL_CHECK_EXTENSION)
        depth++;
    int best = quiescent ? evaluate(tree, pos) : -SCORE_INFINITE;
    for (int i = 0; i < count; i++) {
        if ((quiescent && !in_quiescence(pos, moves[i])) ||
            (recaptures_only && move_to(moves[i]) != move_to(last)))
            continue;
        position next;
        position_play(pos, moves[i], &next);
        best = max_int(best, -value(tree, &next, depth - 1, ply + 1, moves[i]));
    }
    return best;
}

bool minimax_score(const accel_job *job, const chip_weights *weights, int64_t max_nodes,
                   int *score) {
    walk tree = {.job = job, .weights = weights, .nodes_left = max_nodes};
    memcpy(tree.keys, job->history, (size_t)job->history_length * sizeof tree.keys[0]);
    *score = value(&tree, &job->pos, job->depth, 0, MOVE_NONE);
    return tree.nodes_left >= 0;
}
