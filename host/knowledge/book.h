/* An opening book in the Polyglot format. It is read as it is used, so its size costs nothing. */
#pragma once
#include "base/error.h"
#include "base/random.h"
#include "knowledge/polyglot.h"

typedef struct book book;

typedef struct {
    chess_move move; /* legal */
    int weight;      /* 0 for a move that is listed so as not to be played */
} book_move;

/* With no `path`, the book that is compiled in. */
status book_open(const char *path, book **opened, error_message *error);
void book_close(book *self); /* takes NULL */

/* Heaviest first. `last_move` is as for polyglot_key. Returns how many. */
int book_moves(const book *self, const position *pos, chess_move last_move,
               book_move moves[MOVES_MAX]);

/* A move in proportion to its weight, or MOVE_NONE. */
chess_move book_pick(const book *self, const position *pos, chess_move last_move, rng *random);
