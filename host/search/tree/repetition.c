/* Sees a repetition one move before it happens. */
#include "search/tree/tree.h"

/* Whether one quiet move of a piece changes the key by `change`, the side to move apart. */
static bool one_move_makes(const position *pos, uint64_t change) {
    bitboard occupied = position_occupied(pos);
    for (bitboard men = pos->by_color[pos->side] & ~pos->by_type[PAWN]; men;) {
        int from = bb_pop(&men);
        const uint64_t *keys = zobrist.piece[pos->board[from]];
        for (bitboard targets =
                 attacks_piece(piece_type(pos->board[from]), from, occupied) & ~occupied;
             targets;)
            if ((keys[from] ^ keys[bb_pop(&targets)]) == change)
                return true;
    }
    return false;
}

/* The opponent's moves since then must have undone each other, which the keys show cheaply. The
 * move is legal, since it leads to a position that has stood. */
bool tree_can_repeat(worker *self, const position *pos, int ply) {
    const uint64_t *key = worker_key(self, ply);
    int plies = min_int(worker_stack(self, ply)->reversible_plies, ply);
    uint64_t by_opponent = key[0] ^ key[-1] ^ zobrist.black_to_move;
    for (int back = 3; back <= plies; back += 2) {
        by_opponent ^= key[1 - back] ^ key[-back] ^ zobrist.black_to_move;
        if (by_opponent == 0 && one_move_makes(pos, pos->key ^ key[-back] ^ zobrist.black_to_move))
            return true;
    }
    return false;
}
