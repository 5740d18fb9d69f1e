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

/* Whether it has a score from low to high for each of its last `moves` moves. */
static bool scored(const ledger *match, int moves, int low, int high) {
    const ledger_game *game = ledger_last_game(match);
    int ply = game->ply_count - 1 - ledger_is_engines_turn(match);
    for (; moves > 0 && ply >= 0; moves--, ply -= 2)
        if (game->plies[ply].score < low || game->plies[ply].score > high)
            return false;
    return moves == 0;
}

static bool player_is_in_time_trouble(const ledger *match) {
    const game_clock *clock = &match->clocks[ledger_last_game(match)->player_color];
    return game_clock_is_used(clock) && game_clock_increment_ns(clock) == 0 &&
           clock->remaining_ns < (int64_t)TIME_TROUBLE_SECONDS * NS_PER_SECOND;
}

/* At a level it plays on, since its opponent has come to give mate. */
bool manners_resigns(const ledger *match, int score) {
    return !ledger_last_game(match)->elo && !player_is_in_time_trouble(match) &&
           score <= -LOST_CP && scored(match, LOST_MOVES - 1, -SCORE_MATE, -LOST_CP);
}

bool manners_claims_draw(int score) {
    return score <= 0;
}

bool manners_offers_draw(const ledger *match) {
    const ledger_game *game = ledger_last_game(match);
    int last_offer = match->offer_ply[!game->player_color];
    return match->state.pos.fullmove >= OFFERS_FROM_MOVE && !player_is_in_time_trouble(match) &&
           bb_count(position_occupied(&match->state.pos)) <= OFFERS_WITH_MEN &&
           (!last_offer || game->ply_count - last_offer >= PLIES_BETWEEN_OFFERS) &&
           scored(match, DEAD_LEVEL_MOVES, -DEAD_LEVEL_CP, DEAD_LEVEL_CP);
}

bool manners_accepts_draw(const ledger *match) {
    return scored(match, WORSE_MOVES, -SCORE_MATE, -WORSE_CP) ||
           (match->state.pos.fullmove >= ACCEPTS_LEVEL_FROM_MOVE &&
            !player_is_in_time_trouble(match) && scored(match, LEVEL_MOVES, -SCORE_MATE, LEVEL_CP));
}
