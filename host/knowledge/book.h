/* An opening book in the Polyglot format. It is read as it is used, so its size costs nothing. */
#pragma once
#include "base/error.h"
#include "base/random.h"
#include "knowledge/polyglot.h"

typedef struct book book;

typedef struct {
    chess_move move; /* legal */
    int weight;      /* 0 for a move that is listed so as not to be played */
    int games;       /* that had it; 0 if the book does not say */
} book_move;

/* With no `path`, the book that is compiled in. */
status book_open(const char *path, book **opened, error_message *error);
void book_close(book *self); /* takes NULL */

/* Heaviest first. `last_move` is as for polyglot_key. Returns how many. */
int book_moves(const book *self, const position *pos, chess_move last_move,
               book_move moves[MOVES_MAX]);

/* A move in proportion to its weight, or MOVE_NONE. */
chess_move book_pick(const book *self, const position *pos, chess_move last_move, rng *random);

/* Writes a copy, whole or not at all, without the entries whose polyglot_entry_name `drops` picks.
 * `path` may be the book's own. */
status book_save_without(const book *self, const char *path,
                         bool (*drops)(void *context, uint64_t entry), void *context,
                         error_message *error);
