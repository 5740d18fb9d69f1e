/* How a game between people ends, by FIDE's Laws of Chess. Unlike in games between engines, a draw
 * by threefold repetition or fifty moves must be claimed. */
#pragma once
#include "chess/game.h"
#include "chess/pgn.h"

typedef enum {
    FINISH_NONE,
    /* By themselves. */
    FINISH_CHECKMATE,
    FINISH_STALEMATE,
    FINISH_DEAD_POSITION,
    FINISH_FIVEFOLD,
    FINISH_SEVENTY_FIVE_MOVES,
    /* By a claim. */
    FINISH_THREEFOLD,
    FINISH_FIFTY_MOVES,
    /* Off the board. */
    FINISH_AGREEMENT,
    FINISH_RESIGNATION,
    FINISH_FLAG,
    FINISH_ARBITER,
    FINISH_ABANDONED, /* by a visitor who has left; it has no result */
    FINISHES,
} finish;

extern const char *const finish_names[FINISHES];

finish laws_automatic_finish(const game_state *game);

/* What may be claimed now; or, unless it is MOVE_NONE, with the legal move `intended`. */
finish laws_claimable_finish(const game_state *game, chess_move intended);

/* `loser` was mated, resigned or ran out of time, and otherwise does not matter. */
pgn_result laws_result(finish how, const position *pos, int loser);

/* Such as "White wins by checkmate". */
enum { FINISH_TEXT_BYTES = 96 };
void laws_describe(finish how, pgn_result result, char text[FINISH_TEXT_BYTES]);
