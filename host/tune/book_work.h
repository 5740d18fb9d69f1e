/* What an engine does for a book: growing one from main lines. book_check.h checks one. */
#pragma once
#include "engine/engine.h"
#include "knowledge/book.h"
#include "knowledge/book_builder.h"

enum { BOOK_PLIES_MAX = 100 };

/* Moves from the standard start. */
typedef struct {
    int length;
    chess_move moves[BOOK_PLIES_MAX];
} book_line;

typedef struct {
    void *context;
    void (*show)(void *context, int64_t done, int64_t total); /* `total` is 0 if it is not known */
} book_progress;

typedef struct book_grower book_grower;

/* NULL when memory runs out. It fills `builder`, which is the caller's. */
book_grower *book_grower_create(book_builder *builder);
void book_grower_destroy(book_grower *self); /* takes NULL */

/* Every position of a line is searched before any other. */
void book_grower_add_line(book_grower *self, const pgn_game *line);

/* Searches `positions` positions, those likeliest to arise first. Sets the engine's MultiPV. */
status book_grower_run(book_grower *self, engine *player, const search_limits *limits,
                       int64_t positions, book_progress progress, error_message *error);
