/* Syzygy endgame tables, through Fathom. It holds one set of tables for the whole process. */
#pragma once
#include "base/error.h"
#include "chess/game.h"

/* Far above any evaluation, and below any mate. */
enum { SCORE_TABLE_WIN = 25000 };

/* `path` is folders with colons between; an empty one closes the tables. Gives the most men that a
 * table has. On failure the old tables stay. No search may be running. */
status syzygy_open(const char *path, int *men, error_message *error);

/* Only just after a capture or pawn move is the answer sure to hold under the fifty-move rule. */
static inline bool syzygy_covers(const position *pos, int men) {
    return pos->rule50 == 0 && !pos->castling && bb_count(position_occupied(pos)) <= men;
}

/* For such a position: 1, 0 or -1 for the mover's win, draw or loss. False if a table is missing.
 */
bool syzygy_probe(const position *pos, int *outcome);

typedef struct {
    bool is_known;
    bool makes_progress; /* by distance tables, so that a win stays a win move after move */
    int outcome;
} syzygy_verdict;

/* Keeps those of the moves that do best, given the fifty-move count. */
syzygy_verdict syzygy_keep_best(const game_state *game, chess_move *moves, int *count);
