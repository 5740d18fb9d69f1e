/* Syzygy endgame tables, through Fathom. It holds one set of tables for the whole process. */
#pragma once
#include "base/error.h"
#include "chess/game.h"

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

typedef enum {
    SYZYGY_UNKNOWN,
    SYZYGY_OUTCOMES,
    SYZYGY_DISTANCES, /* too, so that the best moves keep a win move after move */
} syzygy_knowledge;

typedef struct {
    int merit;   /* more is better, and 0 is a plain draw */
    int outcome; /* as above, given the fifty-move count */
} syzygy_verdict;

/* Gives a verdict for each of the legal `moves`, unless it returns SYZYGY_UNKNOWN. */
syzygy_knowledge syzygy_judge(const game_state *game, const chess_move *moves, int count,
                              syzygy_verdict *verdicts);
