/* Sorts the games that a book is built from: which are repeats, and which an opponent played. */
#pragma once
#include "base/key_map.h"
#include "chess/pgn.h"

enum { OPPONENT_NAME_BYTES = 104 };

/* A name as the games spell it. */
typedef struct {
    uint64_t key;
    int64_t games; /* that it played; 0 if it is no opponent's */
    bool is_opponent;
    char text[OPPONENT_NAME_BYTES];
} book_spelling;

/* Set the first two and leave the rest zero. */
typedef struct {
    const char *const *opponents; /* as the user spells them */
    int opponent_count;
    key_map seen;
    key_map spellings; /* of book_spelling */
    bool is_out_of_memory;
} book_games;

/* Whether an earlier call had the same game, perhaps from another database. */
bool book_games_is_repeat(book_games *games, const pgn_game *game);

/* Whether an opponent played this colour. If so, the game is counted for that spelling. */
bool book_games_has_opponent(book_games *games, const pgn_game *game, int color);

/* The first of `opponents` that no game had, or NULL. */
const char *book_games_missing_opponent(const book_games *games);

void book_games_free(book_games *games);
