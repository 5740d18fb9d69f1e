/* Reviews one game: what each move gave away, what was better, and why.
 *
 * Positions are searched from the last to the first, each without the move that was played. That
 * move's score is known already, from the position after it, and rests on all that followed. So a
 * combination that the players saw is seen here too, however deep it is. */
#pragma once
#include "analysis/judgement.h"
#include "analysis/reason.h"
#include "chess/pgn.h"
#include "engine/engine.h"

typedef struct {
    position before;
    review_line best;   /* the same as `played`, unless another move is better */
    review_line played; /* the move, and the best play after it; empty for a null move */
    int loss_cp;
    move_judgement judgement;
    char reason[REASON_BYTES]; /* a sentence, if there is a judgement */
} move_review;

typedef struct {
    int moves;              /* in which it had a choice */
    double accuracy;        /* from 0 to 100; NAN if there were none */
    double mean_loss_cp;    /* likewise */
    int counts[JUDGEMENTS]; /* of moves */
} player_review;

typedef struct {
    const pgn_game *game; /* the caller's, which must last as long as this */
    int unsearched;       /* positions; the next to be searched is number unsearched - 1 */
    /* For each ply and for the final position, the best line that the game did not take. It is
     * empty if there is none. */
    review_line *alternatives;
    /* Filled in by review_conclude. */
    move_review *moves; /* for each ply; one more has the final position and its best line */
    player_review players[COLORS];
} game_review;

/* After STATUS_OK, review_free must follow. */
status review_start(game_review *review, const pgn_game *game, error_message *error);
void review_free(game_review *review); /* takes one that is zeroed */

/* The next position to search, and in `limits` the moves to search there; its other limits are
 * left alone. False once nothing is unsearched. */
bool review_ask(game_review *review, game_state *state, search_limits *limits);

/* What that search found, for the side to move. The line is cut at a move that is not legal. */
void review_answer(game_review *review, int score, const chess_move *moves, int count);

/* Asks, searches and answers, once. The first step starts a new game in the engine. */
status review_step(game_review *review, engine *searcher, search_limits limits,
                   error_message *error);

/* Once nothing is unsearched. `terms` are the weights that the reasons come from. */
void review_conclude(game_review *review, const eval_weights *terms);

/* White's score after this many plies, from 0 to all of them. */
int review_white_score(const game_review *review, int plies);

enum { REVIEW_SCORE_BYTES = 16 };

/* That score as [%eval] has it: "0.35", "#-3", or "#0" after mate. Returns `text`. */
char *review_score_text(int white_score, char text[REVIEW_SCORE_BYTES]);
