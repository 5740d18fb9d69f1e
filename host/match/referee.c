#include "match/referee.h"

#include <limits.h>

static pgn_result win_for(int color) {
    return color == WHITE ? PGN_WHITE_WINS : PGN_BLACK_WINS;
}

static bool conclude(game_record *game, record_ending ending, pgn_result result) {
    game->ending = ending;
    game->result = result;
    return true;
}

/* Whether each side's last `moves` scores, as `color` sees them, lie from low to high. */
static bool scores_agree(const game_record *game, int moves, int color, int low, int high) {
    int first = game->ply_count - 2 * moves;
    if (moves == 0 || first < game->opening_plies)
        return false;
    for (int ply = first; ply < game->ply_count; ply++) {
        int score = game->moves[ply].score;
        int seen = game_record_mover(game, ply) == color ? score : -score;
        if (score == SCORE_NONE || seen < low || seen > high)
            return false;
    }
    return true;
}

static bool adjudicate(game_record *game, const adjudication *rules) {
    for (int color = WHITE; color < COLORS; color++)
        if (scores_agree(game, rules->resign_moves, color, rules->resign_cp, INT_MAX))
            return conclude(game, ENDING_ADJUDICATED_WIN, win_for(color));
    if (game->state.pos.fullmove >= (uint32_t)rules->draw_from_move &&
        scores_agree(game, rules->draw_moves, WHITE, -rules->draw_cp, rules->draw_cp))
        return conclude(game, ENDING_ADJUDICATED_DRAW, PGN_DRAW);
    if (rules->max_moves > 0 && game->ply_count - game->opening_plies >= 2 * rules->max_moves)
        return conclude(game, ENDING_MOVE_LIMIT, PGN_DRAW);
    return false;
}

bool referee_judge(game_record *game, const adjudication *rules) {
    switch (game_check_ending(&game->state)) {
    case GAME_CHECKMATE:
        return conclude(game, ENDING_CHECKMATE, win_for(!game->state.pos.side));
    case GAME_STALEMATE:
        return conclude(game, ENDING_STALEMATE, PGN_DRAW);
    case GAME_DEAD_POSITION:
        return conclude(game, ENDING_DEAD_POSITION, PGN_DRAW);
    case GAME_FIFTY_MOVES:
        return conclude(game, ENDING_FIFTY_MOVES, PGN_DRAW);
    case GAME_REPETITION:
        return conclude(game, ENDING_REPETITION, PGN_DRAW);
    default:
        return adjudicate(game, rules);
    }
}

void referee_forfeit(game_record *game, int offender, record_ending fault, const char *detail) {
    bool is_drawn = fault == ENDING_TIME_FORFEIT && !referee_can_mate(&game->state.pos, !offender);
    conclude(game, fault, is_drawn ? PGN_DRAW : win_for(!offender));
    game->offender = offender;
    int length = 0;
    for (; detail[length] && length < RECORD_DETAIL_BYTES - 1; length++) {
        char c = detail[length];
        game->detail[length] = (char)(c >= ' ' && c <= '~' ? c : '?');
    }
    game->detail[length] = '\0';
}

bool referee_can_mate(const position *pos, int color) {
    const bitboard light_squares = 0x55AA55AA55AA55AAU;
    bitboard own = pos->by_color[color] & ~pos->by_type[KING];
    bitboard other = pos->by_color[!color] & ~pos->by_type[KING];
    bitboard bishops = pos->by_type[BISHOP];
    if (!own)
        return false;
    if (own == (own & pos->by_type[KNIGHT]) && (own & (own - 1)) == 0) {
        /* A lone knight mates only a king hemmed in by a piece that cannot take it. */
        return (other & ~pos->by_type[QUEEN]) != 0;
    }
    if (own == (own & bishops)) {
        /* Bishops of one colour need a blocker that cannot step into the check. */
        bool on_both_colors = (bishops & light_squares) && (bishops & ~light_squares);
        return on_both_colors || (other & (pos->by_type[PAWN] | pos->by_type[KNIGHT]));
    }
    return true;
}
