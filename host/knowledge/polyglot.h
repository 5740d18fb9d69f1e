/* Positions and moves as the Polyglot book format codes them. */
#pragma once
#include "chess/position.h"

enum { POLYGLOT_ENTRY_BYTES = 16 };

typedef struct {
    uint64_t key;
    uint16_t move, weight;
    uint32_t learn; /* each program's own */
} polyglot_entry;

/* Polyglot counts an en passant file when a pawn stands ready, even one that may not take, and a
 * position forgets such a file. So this also takes the move that led here, or MOVE_NONE. */
uint64_t polyglot_key(const position *pos, chess_move last_move);

/* What `move` does to the key, by exclusive or. Quicker than making the key anew. */
uint64_t polyglot_key_change(const position *before, chess_move last_move, chess_move move,
                             const position *after);

/* False for a Chess960 right to castle with an inner rook, for which the format has no key. */
bool polyglot_has_key(const position *pos);

/* `chess960` is that of the move's position. */
uint16_t polyglot_code_move(chess_move move, bool chess960);

/* One well-mixed number for a position's key and a move's code. */
uint64_t polyglot_entry_name(uint64_t key, uint16_t code);

/* We keep in `learn` how many games had the move. Another program's value reads as 0 games. */
uint32_t polyglot_learn_from_games(uint32_t games);
int polyglot_games(uint32_t learn);

/* MOVE_NONE unless it is legal. */
chess_move polyglot_read_move(const position *pos, uint16_t code);

polyglot_entry polyglot_unpack(const uint8_t bytes[POLYGLOT_ENTRY_BYTES]);
void polyglot_pack(polyglot_entry entry, uint8_t bytes[POLYGLOT_ENTRY_BYTES]);
