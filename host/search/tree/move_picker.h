/* Gives a node's legal moves one at a time, likeliest refutation first, and generates each kind
 * only when it is reached: the hash move, winning captures, the killer, quiet moves by history,
 * and losing captures. */
#pragma once
#include <limits.h>

#include "search/tree/history.h"

enum { PICK_NO_KEY = INT_MIN };

typedef enum {
    PICK_HASH_MOVE,
    PICK_GENERATE_NOISY,
    PICK_GOOD_NOISY,
    PICK_KILLER,
    PICK_GENERATE_QUIET,
    PICK_QUIET,
    PICK_BAD_NOISY,
} pick_stage;

typedef struct {
    const position *pos;
    history_tables *tables;
    const history_view *view;
    const search_techniques *use;
    const search_numbers *tuned;
    pick_stage stage;
    bool skip_quiet; /* the caller may set this at any time */
    chess_move hash_move, killer;
    int count;
    int best_key;          /* the greatest of `keys` */
    int bad_next, bad_end; /* losing captures wait in `bad_moves` */
    chess_move moves[MOVES_MAX];
    int keys[MOVES_MAX]; /* a move's score, with its index in the low bits */
    chess_move bad_moves[MOVES_MAX];
} move_picker;

/* `hash_move` is legal or MOVE_NONE; `killer` may be anything. With no `view` it gives only noisy
 * moves, and does not put off those that lose. Everything pointed to must outlive the picker. */
static inline void move_picker_start(move_picker *picker, const position *pos,
                                     history_tables *tables, const history_view *view,
                                     const search_techniques *use, const search_numbers *tuned,
                                     chess_move hash_move, chess_move killer) {
    picker->pos = pos;
    picker->tables = tables;
    picker->view = view;
    picker->use = use;
    picker->tuned = tuned;
    picker->stage = hash_move ? PICK_HASH_MOVE : PICK_GENERATE_NOISY;
    picker->skip_quiet = !view;
    picker->hash_move = hash_move;
    picker->killer = killer;
    picker->best_key = PICK_NO_KEY;
    picker->bad_next = picker->bad_end = 0;
}

/* MOVE_NONE after the last, as often as it is asked. */
chess_move move_picker_next(move_picker *picker);
