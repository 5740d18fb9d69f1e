#include "minimax.h"

#include <stdlib.h>
#include <string.h>

#include "base/util.h"
#include "chess/movegen.h"

enum { LOOK_BACK = 18 };

typedef struct {
    const accel_job *job;
    const core_weights *weights;
    int64_t nodes_left;
    uint64_t keys[ACCEL_HISTORY_MAX + ACCEL_PLY_MAX + 1];
} walk;

static int evaluate(const walk *tree, const position *pos) {
    int bias = clamp_int(tree->job->bias, -SCORE_EVAL_MAX, SCORE_EVAL_MAX);
    int score = core_eval(tree->weights, pos) + (pos->side == tree->job->pos.side ? bias : -bias);
    return clamp_int(score, -SCORE_EVAL_MAX, SCORE_EVAL_MAX);
}

static bool is_drawn(const walk *tree, const position *pos, int here, bool is_mated,
                     bool is_at_limit) {
    for (int back = 4; back <= pos->rule50 && back <= here && back <= LOOK_BACK; back += 2) {
        if (tree->keys[here - back] == tree->keys[here])
            return true;
    }
    return pos->rule50 >= 100 && !is_mated && !(is_at_limit && pos->checkers);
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
    /* The core takes en passant to be open whenever a pawn stands ready, even a pinned one. */
    bool passes = ply > 0 && piece_type(pos->board[move_to(last)]) == PAWN &&
                  abs(move_to(last) - move_from(last)) == 16;
    bitboard beside = bb_east(bb_square(move_to(last))) | bb_west(bb_square(move_to(last)));
    bool seems_open =
        passes && pos->en_passant == NO_SQUARE && beside & position_pieces(pos, pos->side, PAWN);
    tree->keys[job->history_length + ply] = seems_open ? ~pos->key : pos->key;
    int limit = job->ply_limit ? job->ply_limit : ACCEL_PLY_MAX;
    chess_move moves[MOVES_MAX];
    int count = movegen_all(pos, moves);
    if (ply > 0 &&
        is_drawn(tree, pos, job->history_length + ply, count == 0 && pos->checkers, ply == limit))
        return SCORE_DRAW;
    if (ply == limit)
        return evaluate(tree, pos);
    if (count == 0 && (pos->checkers || depth > 0))
        return pos->checkers ? -(SCORE_MATE - ply) : SCORE_DRAW;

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

bool minimax_score(const accel_job *job, const core_weights *weights, int64_t max_nodes,
                   int *score) {
    walk tree = {.job = job, .weights = weights, .nodes_left = max_nodes};
    memcpy(tree.keys, job->history, (size_t)job->history_length * sizeof tree.keys[0]);
    *score = value(&tree, &job->pos, job->depth, 0, MOVE_NONE);
    return tree.nodes_left >= 0;
}
