#include "search/tree/root_outlook.h"

#include "chess/movegen.h"

void root_outlook_gather(root_outlook *outlook, const hash_table *table, int depth, int score,
                         const variation *pv) {
    hash_entry stored;
    hash_table_probe(table, outlook->pos.key, 0, &stored);
    bool is_known = stored.depth >= depth && stored.bound != BOUND_NONE;
    chess_move move = !is_known && pv->length > 0 ? pv->moves[0] : stored.move;
    outlook->depth = is_known ? stored.depth + 1 : depth;
    outlook->score = is_known ? stored.score : score;
    outlook->move = move != MOVE_NONE && movegen_is_legal(&outlook->pos, move) ? move : MOVE_NONE;
}
