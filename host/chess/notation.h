/* Moves as text: Standard Algebraic Notation and UCI's coordinates. */
#pragma once
#include <stddef.h>

#include "base/error.h"
#include "chess/position.h"

enum { MOVE_TEXT_BYTES = 8 };

/* Both return `text`. MOVE_NONE is "0000". For SAN the move must be legal. In coordinates,
 * Chess960 castling is the king taking its rook. */
char *notation_uci(chess_move move, char text[MOVE_TEXT_BYTES]);
char *notation_san(const position *pos, chess_move move, char text[MOVE_TEXT_BYTES]);

/* Legal moves with their numbers, such as "12...Nf6 13.e5". As many as fit are written. */
char *notation_line(const position *start, const chess_move *moves, int count, char *text,
                    size_t bytes);

/* Strict coordinates such as e2e4 or a7a8q. MOVE_NONE unless that move is legal. */
chess_move notation_parse_uci(const position *pos, const char *text);

/* A move as people write it: SAN with or without x, =, + and !?, 0-0, a trailing "ep" or "e.p.",
 * long algebraic, coordinates, and letters in the wrong case where that is not ambiguous.
 * STATUS_BAD_INPUT says whether it is unreadable, illegal or ambiguous. */
status notation_parse(const position *pos, const char *text, chess_move *move,
                      error_message *error);
