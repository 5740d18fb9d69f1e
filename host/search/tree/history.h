/* What a rank has learned while searching: which moves tend to refute, and how far the evaluation
 * tends to be off. Its workers share one set. */
#pragma once
#include <stdlib.h>

#include "base/util.h"
#include "chess/position.h"
#include "search/settings.h"

/* An arrival is a piece and the square that it moves to. A pass has NO_ARRIVAL. */
enum { ARRIVALS = PIECES * SQUARES, NO_ARRIVAL = ARRIVALS };
enum { CONTINUATIONS = 3, CORRECTION_SLOTS = 8192 };
enum { HISTORY_LIMIT = 16384, CORRECTION_LIMIT = 1024 }; /* of a cell, either way */

typedef struct {
    /* By whether the opponent attacks the move's two squares. */
    int16_t quiet[COLORS][2][2][SQUARES * SQUARES];
    int16_t continuation[ARRIVALS + 1][ARRIVALS];
    int16_t capture[ARRIVALS][PIECE_TYPES + 1];

    int16_t pawn_correction[CORRECTION_SLOTS][COLORS];
    int16_t piece_correction[COLORS][CORRECTION_SLOTS][COLORS];
    int16_t sequence_correction[CORRECTION_SLOTS * 2];
} history_tables;

/* The rows that apply to one node's quiet moves. */
typedef struct {
    int16_t (*quiet)[2][SQUARES * SQUARES];
    int16_t *continuation[CONTINUATIONS]; /* after the moves 1, 2 and 4 plies ago */
    bitboard attacked;                    /* by the opponent */
    bitboard unsafe_for[PIECE_TYPES];     /* attacked by a cheaper piece */
} history_view;

static inline int history_arrival(const position *pos, chess_move move) {
    return pos->board[move_from(move)] * SQUARES + move_to(move);
}

/* `earlier` holds the arrivals 1, 2 and 4 plies ago. */
void history_view_open(history_view *view, history_tables *tables, const position *pos,
                       const int earlier[CONTINUATIONS]);

static inline int16_t *history_quiet_cell(int16_t (*quiet)[2][SQUARES * SQUARES], bitboard attacked,
                                          chess_move move) {
    return &quiet[bb_has(attacked, move_from(move))][bb_has(attacked, move_to(move))]
                 [move % (SQUARES * SQUARES)];
}

/* Nothing can take the piece after this move, not even from behind it. */
static inline bool history_view_is_safe(const history_view *view, chess_move move) {
    return !(view->attacked & (bb_square(move_from(move)) | bb_square(move_to(move))));
}

static inline int history_of_quiet(const history_view *view, const position *pos, chess_move move) {
    int arrival = history_arrival(pos, move);
    return *history_quiet_cell(view->quiet, view->attacked, move) + view->continuation[0][arrival] +
           view->continuation[1][arrival] + view->continuation[2][arrival] / 2;
}

static inline int16_t *history_capture_cell(history_tables *tables, const position *pos,
                                            chess_move move) {
    return &tables->capture[history_arrival(pos, move)][position_victim(pos, move)];
}

/* Moves a cell toward its limit, by less the nearer it already is. */
static inline void history_nudge(int16_t *cell, int bonus, int limit) {
    *cell = (int16_t)(*cell + bonus - *cell * abs(bonus) / limit);
}

static inline int history_bonus(const search_numbers *tuned, int depth) {
    return clamp_int(tuned->history_bonus_per_ply * depth - tuned->history_bonus_offset, 0,
                     tuned->history_bonus_max);
}

/* A negative bonus is a penalty. Tables that are switched off stay at zero. */
void history_reward(history_tables *tables, const history_view *view, const search_techniques *use,
                    const position *pos, chess_move move, int bonus);

/* The cells that hold a position's correction. `sequence` names the last two moves. */
enum { CORRECTION_CELLS = 4 };

static inline void history_correction_cells(history_tables *tables, const position *pos,
                                            unsigned sequence, int16_t *cells[CORRECTION_CELLS]) {
    cells[0] = &tables->pawn_correction[pos->pawn_key % CORRECTION_SLOTS][pos->side];
    cells[1] =
        &tables->piece_correction[WHITE][pos->piece_key[WHITE] % CORRECTION_SLOTS][pos->side];
    cells[2] =
        &tables->piece_correction[BLACK][pos->piece_key[BLACK] % CORRECTION_SLOTS][pos->side];
    cells[3] =
        &tables->sequence_correction[(sequence * 0x9E3779B1U >> 16) % (CORRECTION_SLOTS * 2)];
}

static inline int history_correction(history_tables *tables, const position *pos,
                                     unsigned sequence) {
    int16_t *cells[CORRECTION_CELLS];
    history_correction_cells(tables, pos, sequence, cells);
    return *cells[0] + *cells[1] + *cells[2] + *cells[3];
}

void history_learn_correction(history_tables *tables, const position *pos, unsigned sequence,
                              int step);
