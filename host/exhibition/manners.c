#include "exhibition/manners.h"

#include "base/clock.h"

enum {
    LOST_CP = 800,
    LOST_MOVES = 3,
    /* With less than this, and no increment, a person may yet lose a won game. */
    TIME_TROUBLE_SECONDS = 60,
    WORSE_CP = 75,
    WORSE_MOVES = 2,
    LEVEL_CP = 15,
    LEVEL_MOVES = 5,
    ACCEPTS_LEVEL_FROM_MOVE = 30,
    DEAD_LEVEL_CP = 5,
    DEAD_LEVEL_MOVES = 10,
    OFFERS_FROM_MOVE = 40,
    OFFERS_WITH_MEN = 12,
    PLIES_BETWEEN_OFFERS = 30,
};

/* The score that counts as level. */
static int par(const ledger *match, const chessboard *board) {
    const ledger_game *game = ledger_game_at(match, board);
    for (int ply = 0; ply < game->ply_count && match->settings.odds != ODDS_NONE; ply++) {
        int score = game->plies[ply].score;
        if (score != SCORE_NONE)
            return score < 0 && score >= -SCORE_EVAL_MAX ? score : 0;
    }
    return 0;
}

/* Whether it has a score from low to high, beyond par, for each of its last `moves` moves. */
static bool scored(const ledger *match, const chessboard *board, int moves, int low, int high) {
    const ledger_game *game = ledger_game_at(match, board);
    int level = par(match, board);
    int ply = game->ply_count - 1 - ledger_is_engines_turn(match, board);
    for (; moves > 0 && ply >= 0; moves--, ply -= 2)
        if (game->plies[ply].score < level + low || game->plies[ply].score > level + high)
            return false;
    return moves == 0;
}

static bool player_is_in_time_trouble(const ledger *match, const chessboard *board) {
    const game_clock *clock = &board->clocks[ledger_game_at(match, board)->player_color];
    return game_clock_is_used(clock) && game_clock_increment_ns(clock) == 0 &&
           clock->remaining_ns < (int64_t)TIME_TROUBLE_SECONDS * NS_PER_SECOND;
}

/* At a level it plays on, since its opponent has come to give mate. */
bool manners_resigns(const ledger *match, const chessboard *board, int score) {
    return !ledger_game_at(match, board)->elo && !player_is_in_time_trouble(match, board) &&
           score <= par(match, board) - LOST_CP &&
           scored(match, board, LOST_MOVES - 1, -SCORE_MATE, -LOST_CP);
}

bool manners_claims_draw(const ledger *match, const chessboard *board, int score) {
    return score <= par(match, board);
}

/* One who is still a man down does not ask for a draw, and one who has won it back plays on. */
bool manners_offers_draw(const ledger *match, const chessboard *board) {
    const ledger_game *game = ledger_game_at(match, board);
    int last_offer = board->offer_ply[!game->player_color];
    return match->settings.odds == ODDS_NONE && board->state.pos.fullmove >= OFFERS_FROM_MOVE &&
           !player_is_in_time_trouble(match, board) &&
           bb_count(position_occupied(&board->state.pos)) <= OFFERS_WITH_MEN &&
           (!last_offer || game->ply_count - last_offer >= PLIES_BETWEEN_OFFERS) &&
           scored(match, board, DEAD_LEVEL_MOVES, -DEAD_LEVEL_CP, DEAD_LEVEL_CP);
}

bool manners_accepts_draw(const ledger *match, const chessboard *board) {
    return scored(match, board, WORSE_MOVES, -SCORE_MATE, -WORSE_CP) ||
           (board->state.pos.fullmove >= ACCEPTS_LEVEL_FROM_MOVE &&
            !player_is_in_time_trouble(match, board) &&
            scored(match, board, LEVEL_MOVES, -SCORE_MATE, LEVEL_CP));
}
