#include "engine/uci_perft.h"

#include <inttypes.h>

#include "chess/movegen.h"
#include "chess/notation.h"

enum { UNPOLLED_DEPTH = 4 }; /* a few milliseconds */

static bool count_after(const position *pos, chess_move move, int depth,
                        const search_listener *listener, uint64_t *leaves) {
    position next;
    position_play(pos, move, &next);
    if (depth <= UNPOLLED_DEPTH) {
        *leaves += depth > 0 ? movegen_perft(&next, depth) : 1;
        return depth < UNPOLLED_DEPTH || listener->poll(listener->context) != SEARCH_STOP;
    }
    chess_move moves[MOVES_MAX];
    int count = movegen_all(&next, moves);
    for (int i = 0; i < count; i++)
        if (!count_after(&next, moves[i], depth - 1, listener, leaves))
            return false;
    return true;
}

bool uci_perft(FILE *out, const position *pos, int depth, const search_listener *listener) {
    chess_move moves[MOVES_MAX];
    int count = movegen_all(pos, moves);
    uint64_t total = 0;
    for (int i = 0; i < count; i++) {
        uint64_t leaves = 0;
        if (!count_after(pos, moves[i], depth - 1, listener, &leaves))
            return false;
        char text[MOVE_TEXT_BYTES];
        fprintf(out, "%s: %" PRIu64 "\n", notation_uci(moves[i], text), leaves);
        total += leaves;
    }
    fprintf(out, "\nNodes searched: %" PRIu64 "\n\n", total);
    return true;
}
