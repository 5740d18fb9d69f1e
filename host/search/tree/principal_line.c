#include "search/tree/principal_line.h"

#include "base/util.h"
#include "chess/movegen.h"

enum { EXTENSION_MAX = 3 };

void principal_line_trace(principal_line *line, const hash_table *table, int depth, int score,
                          const variation *pv) {
    position pos = line->root;
    hash_entry stored;
    hash_table_probe(table, pos.key, 0, &stored);
    bool is_known = stored.depth >= depth && stored.bound != BOUND_NONE;
    line->depth = is_known ? stored.depth + 1 : depth;
    line->score = is_known ? stored.score : score;
    for (line->length = 0; line->length < LINE_PLIES_MAX; line->length++) {
        int ply = line->length;
        chess_move move = !is_known && ply < pv->length ? pv->moves[ply] : stored.move;
        int next = ply ? min_int(stored.depth + 1, line->depth - ply + EXTENSION_MAX) : line->depth;
        if (next <= 0 || move == MOVE_NONE || !movegen_is_legal(&pos, move))
            return;
        line->moves[ply] = move;
        line->depths[ply] = (uint8_t)next;
        position_advance(&pos, move);
        hash_table_probe(table, pos.key, ply + 1, &stored);
    }
}
