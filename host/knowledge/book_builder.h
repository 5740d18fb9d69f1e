/* Gathers games, hand-written lines and searched moves, and weighs them into a book.
 * docs/openings.md gives the rules. */
#pragma once
#include "knowledge/book_games.h"

/* Set the first four and leave the rest zero. */
typedef struct {
    int max_plies;           /* of a game */
    int min_games;           /* that a move needs, unless it was written or searched */
    bool leaves_out[COLORS]; /* that side's moves */
    book_games games;

    key_map moves;
    bool is_out_of_memory;
    int64_t opponent_games;
    double opponent_points;
} book_builder;

/* A game with no result says nothing of its moves. */
typedef enum { BOOK_GAME_TAKEN, BOOK_GAME_UNFINISHED, BOOK_GAME_REPEATED } book_game_fate;

book_game_fate book_builder_add_game(book_builder *builder, const pgn_game *game);

/* All its moves, however long it is; with what its ! and ? say. */
void book_builder_add_line(book_builder *builder, const pgn_game *line);

/* `key` is the position's polyglot_key. */
void book_builder_add_move(book_builder *builder, const position *pos, uint64_t key,
                           chess_move move, double weight);

typedef struct {
    int64_t positions, moves;
} book_size;

/* Replaces the file whole or not at all. Only freeing may follow. */
status book_builder_save(book_builder *builder, const char *path, book_size *size,
                         error_message *error);
void book_builder_free(book_builder *builder);

/* Fails if `path` holds something other than a book, which saving would destroy. */
status book_check_output(const char *path, error_message *error);
