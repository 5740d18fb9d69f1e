#include "exhibition/laws.h"

#include "match/referee.h"

enum { FIFTY_MOVES_PLIES = 100, SEVENTY_FIVE_MOVES_PLIES = 150 };

const char *const finish_names[FINISHES] = {"none",
                                            "checkmate",
                                            "stalemate",
                                            "dead_position",
                                            "fivefold_repetition",
                                            "seventy_five_moves",
                                            "threefold_repetition",
                                            "fifty_moves",
                                            "agreement",
                                            "resignation",
                                            "flag",
                                            "arbiter",
                                            "abandoned"};

static int times_seen(const game_state *game) {
    int times = 1;
    for (int i = 0; i < game->history_length; i++)
        times += game->history[i] == game->pos.key;
    return times;
}

finish laws_automatic_finish(const game_state *game) {
    switch (game_check_ending(game)) {
    case GAME_CHECKMATE:
        return FINISH_CHECKMATE;
    case GAME_STALEMATE:
        return FINISH_STALEMATE;
    case GAME_DEAD_POSITION:
        return FINISH_DEAD_POSITION;
    default:
        return times_seen(game) >= 5                          ? FINISH_FIVEFOLD
               : game->pos.rule50 >= SEVENTY_FIVE_MOVES_PLIES ? FINISH_SEVENTY_FIVE_MOVES
                                                              : FINISH_NONE;
    }
}

finish laws_claimable_finish(const game_state *game, chess_move intended) {
    game_state after = *game;
    if (intended)
        game_play(&after, intended);
    return times_seen(&after) >= 3                 ? FINISH_THREEFOLD
           : after.pos.rule50 >= FIFTY_MOVES_PLIES ? FINISH_FIFTY_MOVES
                                                   : FINISH_NONE;
}

static bool has_loser(finish how) {
    return how == FINISH_CHECKMATE || how == FINISH_RESIGNATION || how == FINISH_FLAG;
}

pgn_result laws_result(finish how, const position *pos, int loser) {
    if (how == FINISH_ABANDONED)
        return PGN_UNFINISHED;
    if (!has_loser(how) || (how != FINISH_CHECKMATE && !referee_can_mate(pos, !loser)))
        return PGN_DRAW;
    return loser == WHITE ? PGN_BLACK_WINS : PGN_WHITE_WINS;
}

void laws_describe(finish how, pgn_result result, char text[FINISH_TEXT_BYTES]) {
    static const char *const outcomes[] = {[PGN_UNFINISHED] = "Unfinished",
                                           [PGN_WHITE_WINS] = "White wins",
                                           [PGN_BLACK_WINS] = "Black wins",
                                           [PGN_DRAW] = "Drawn"};
    static const char *const reasons[FINISHES] = {"",
                                                  " by checkmate",
                                                  " by stalemate",
                                                  ", as neither side can mate",
                                                  " by fivefold repetition",
                                                  " by the 75-move rule",
                                                  " by threefold repetition",
                                                  " by the fifty-move rule",
                                                  " by agreement",
                                                  " by resignation",
                                                  " on time",
                                                  " by the operator's ruling",
                                                  ", as the visitor left"};
    const char *reason = reasons[how];
    if (result == PGN_DRAW && has_loser(how))
        reason = how == FINISH_FLAG ? ": a flag fell, but the other side cannot mate"
                                    : ": one side resigned, but the other cannot mate";
    snprintf(text, FINISH_TEXT_BYTES, "%s%s", outcomes[result], reason);
}
