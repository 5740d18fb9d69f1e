/* Legal moves. Each generator writes at most MOVES_MAX and returns how many. */
#pragma once
#include "chess/position.h"

int movegen_all(const position *pos, chess_move *moves);

/* The moves for which position_is_noisy holds, and the others. */
int movegen_noisy(const position *pos, chess_move *moves);
int movegen_quiet(const position *pos, chess_move *moves);

/* Counts the legal moves without listing them. */
int movegen_count(const position *pos);

/* Takes any 16 bits, such as a move from the hash table or the wire. */
bool movegen_is_legal(const position *pos, chess_move move);

/* The number of move sequences of exactly `depth` plies. */
uint64_t movegen_perft(const position *pos, int depth);
