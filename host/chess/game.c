#include "chess/game.h"

#include <string.h>

#include "chess/movegen.h"

void game_start(game_state *game, const position *start) {
    *game = (game_state){.pos = *start};
}

void game_play(game_state *game, chess_move move) {
    if (game->history_length == GAME_HISTORY_MAX)
        memmove(game->history, game->history + 1, --game->history_length * sizeof(uint64_t));
    game->history[game->history_length++] = game->pos.key;
    position_advance(&game->pos, move);
    game->last_move = move;
    if (game->pos.rule50 == 0)
        game->history_length = 0;
}

game_ending game_check_ending(const game_state *game) {
    if (movegen_count(&game->pos) == 0)
        return game->pos.checkers ? GAME_CHECKMATE : GAME_STALEMATE;
    if (position_is_dead(&game->pos))
        return GAME_DEAD_POSITION;
    if (game->pos.rule50 >= 100)
        return GAME_FIFTY_MOVES;
    int earlier = 0;
    for (int i = 0; i < game->history_length; i++)
        earlier += game->history[i] == game->pos.key;
    return earlier >= 2 ? GAME_REPETITION : GAME_ONGOING;
}

chess_move game_play_random(game_state *game, rng *random) {
    chess_move moves[MOVES_MAX];
    int count = movegen_all(&game->pos, moves);
    if (count == 0)
        return MOVE_NONE;
    chess_move move = moves[rng_below(random, count)];
    game_play(game, move);
    return move;
}
