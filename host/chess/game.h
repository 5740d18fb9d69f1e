/* A game in progress: the position, and as much of the past as the drawing rules need. */
#pragma once
#include "base/random.h"
#include "chess/position.h"

enum { GAME_HISTORY_MAX = 150 };

/* A plain value of fixed size, however long the game. */
typedef struct {
    position pos;
    int history_length;
    /* Keys of the earlier positions since the last capture or pawn move, oldest first. */
    uint64_t history[GAME_HISTORY_MAX];
    chess_move last_move; /* or MOVE_NONE */
} game_state;

typedef enum {
    GAME_ONGOING,
    GAME_CHECKMATE, /* the side to move has lost */
    GAME_STALEMATE,
    GAME_DEAD_POSITION,
    GAME_FIFTY_MOVES,
    GAME_REPETITION, /* threefold */
} game_ending;

void game_start(game_state *game, const position *start);

/* `move` must be legal. */
void game_play(game_state *game, chess_move move);

/* Counts the draws that a player may claim as claimed. */
game_ending game_check_ending(const game_state *game);

/* Plays one legal move picked at random and returns it, or MOVE_NONE if there is none. */
chess_move game_play_random(game_state *game, rng *random);
