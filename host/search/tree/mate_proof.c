/* An exhaustive search for a short mate. The main search prunes quiet sacrifices and waiting moves,
 * which are just what a composed problem is made of. */
#include "search/tree/tree.h"

enum { SHIPPED_MOVES_MAX = 2 }; /* a job of four plies stays well within its budget */

static bool is_mated(worker *self, const position *pos, int ply, int moves_left);

/* The first of `moves` that mates within `moves_left` moves, itself included; or MOVE_NONE. */
static chess_move find_mating_move(worker *self, const position *pos, int ply, int moves_left,
                                   const chess_move *moves, int count) {
    for (int i = 0; i < count && !self->unwinding; i++) {
        position next;
        if (moves_left == 1) {
            position_play(pos, moves[i], &next);
            if (!next.checkers)
                continue;
        }
        worker_play(self, pos, ply, moves[i], &next);
        if (is_mated(self, &next, ply + 1, moves_left - 1))
            return moves[i];
    }
    return MOVE_NONE;
}

static chess_move find_mate(worker *self, const position *pos, int ply, int moves_left) {
    chess_move moves[MOVES_MAX];
    if (moves_left == 0 || tree_is_drawn(self, pos, ply))
        return MOVE_NONE;
    return find_mating_move(self, pos, ply, moves_left, moves, movegen_all(pos, moves));
}

/* The first of the defender's `moves` that holds out for `moves_left` more, or MOVE_NONE. */
static chess_move find_defending_move(worker *self, const position *pos, int ply, int moves_left,
                                      chess_move *moves, int count) {
    stack_entry *own = worker_stack(self, ply);
    for (int i = 1; i < count; i++) {
        if (moves[i] == own->killer) {
            moves[i] = moves[0];
            moves[0] = own->killer;
        }
    }
    for (int i = 0; i < count; i++) {
        position next;
        worker_play(self, pos, ply, moves[i], &next);
        if (!find_mate(self, &next, ply + 1, moves_left))
            return own->killer = moves[i];
    }
    return MOVE_NONE;
}

static chess_move find_defence(worker *self, const position *pos, int ply, int moves_left) {
    chess_move moves[MOVES_MAX];
    return find_defending_move(self, pos, ply, moves_left, moves, movegen_all(pos, moves));
}

/* The defender's score by the cores, who are asked only whether it beats `alpha`. */
static int ask_cores(worker *self, const position *pos, int ply, int depth, int alpha) {
    node here;
    node_begin(&here, pos, ply, depth, NODE_CUT);
    here.alpha = alpha;
    here.beta = alpha + 1;
    here.raw_eval = SCORE_NONE;
    here.stored.move = MOVE_NONE;
    return self->tree->cores.search(self, &here, true);
}

static bool is_mated(worker *self, const position *pos, int ply, int moves_left) {
    if (movegen_count(pos) == 0)
        return pos->checkers != 0;
    if (moves_left == 0 || tree_is_drawn(self, pos, ply))
        return false;
    if (self->tree->offloading == CORES_AWAITED && moves_left <= SHIPPED_MOVES_MAX &&
        tree_cores_may_have(self->tree, pos)) {
        int mated = ply + 2 * moves_left - SCORE_MATE;
        int score = ask_cores(self, pos, ply, 2 * moves_left, mated);
        if (score != SCORE_NONE)
            return score <= mated;
    }
    return !find_defence(self, pos, ply, moves_left);
}

/* Walks the longest defence of a mate that takes `plies`, to have a line to show. */
static void trace_mate(worker *self, position pos, chess_move move, int plies, variation *pv) {
    for (pv->length = 0; move;) {
        position next;
        worker_play(self, &pos, pv->length, move, &next);
        pos = next;
        pv->moves[pv->length++] = move;
        int left = plies - pv->length;
        if (self->unwinding || left == 0)
            break;
        move = left % 2 ? find_mate(self, &pos, pv->length, (left + 1) / 2)
                        : find_defence(self, &pos, pv->length, left / 2 - 1);
    }
}

bool tree_prove_mate(worker *self, const position *pos, int mate_moves, variation *pv) {
    const root_choice *root = self->root;
    chess_move move = find_mating_move(self, pos, 0, mate_moves, root->moves, root->move_count);
    if (move)
        trace_mate(self, *pos, move, 2 * mate_moves - 1, pv);
    return move != MOVE_NONE;
}

bool tree_prove_mated(worker *self, const position *pos, int mate_moves, variation *pv) {
    root_choice *root = self->root;
    if (find_defending_move(self, pos, 0, mate_moves, root->moves, root->move_count))
        return false;
    chess_move move =
        find_defending_move(self, pos, 0, mate_moves - 1, root->moves, root->move_count);
    if (move)
        trace_mate(self, *pos, move, 2 * mate_moves, pv);
    return move != MOVE_NONE;
}
