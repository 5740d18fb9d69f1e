/* An exhaustive search for a short mate. The main search prunes quiet sacrifices and waiting moves,
 * which are just what a composed problem is made of. */
#include "search/tree.h"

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

/* The first of the defender's moves that holds out for `moves_left` more, or MOVE_NONE. */
static chess_move find_defence(worker *self, const position *pos, int ply, int moves_left) {
    chess_move moves[MOVES_MAX];
    int count = movegen_all(pos, moves);
    frame *own = worker_frame(self, ply);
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

/* The defender's score by the cores, who are asked only whether it beats `alpha`. */
static int ask_cores(worker *self, const position *pos, int ply, int depth, int alpha) {
    node here;
    node_begin(&here, pos, ply, depth, NODE_CUT);
    here.alpha = alpha;
    here.beta = alpha + 1;
    here.raw_eval = SCORE_NONE;
    here.stored.move = MOVE_NONE;
    return tree_ship(self, &here, true);
}

static bool is_mated(worker *self, const position *pos, int ply, int moves_left) {
    if (movegen_count(pos) == 0)
        return pos->checkers != 0;
    if (moves_left == 0 || tree_is_drawn(self, pos, ply))
        return false;
    if (self->rank->shared.cores && !self->rank->looks_ahead && moves_left <= SHIPPED_MOVES_MAX &&
        !rank_has_table(self->rank, pos)) {
        int mated = ply + 2 * moves_left - SCORE_MATE;
        int score = ask_cores(self, pos, ply, 2 * moves_left, mated);
        if (score != SCORE_NONE)
            return score <= mated;
    }
    return !find_defence(self, pos, ply, moves_left);
}

bool tree_prove_mate(worker *self, const chess_move *moves, int count, int mate_moves,
                     variation *pv) {
    position pos = self->rank->root.game->pos;
    chess_move move = find_mating_move(self, &pos, 0, mate_moves, moves, count);
    if (!move)
        return false;
    /* Walks the longest defence, to have a line to show. */
    for (pv->length = 0; move;) {
        position next;
        worker_play(self, &pos, pv->length, move, &next);
        pos = next;
        pv->moves[pv->length++] = move;
        int moves_left = mate_moves - (pv->length + 1) / 2;
        if (self->unwinding || moves_left == 0)
            break;
        move = pv->length % 2 ? find_defence(self, &pos, pv->length, moves_left - 1)
                              : find_mate(self, &pos, pv->length, moves_left);
    }
    return true;
}
