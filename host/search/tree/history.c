#include "search/tree/history.h"

ALWAYS_INLINE bitboard attacks_of(const position *pos, int color, int type) {
    bitboard attacked = 0;
    for (bitboard pieces = position_pieces(pos, color, type); pieces;)
        attacked |= attacks_piece(type, bb_pop(&pieces), position_occupied(pos));
    return attacked;
}

CPU_CLONES void history_view_open(history_view *view, history_tables *tables, const position *pos,
                                  const int earlier[CONTINUATIONS]) {
    int them = !pos->side;
    bitboard by_pawns = bb_pawn_attacks(them, position_pieces(pos, them, PAWN));
    bitboard by_minors = by_pawns | attacks_of(pos, them, KNIGHT) | attacks_of(pos, them, BISHOP);
    bitboard by_rooks = by_minors | attacks_of(pos, them, ROOK);
    *view = (history_view){
        .quiet = tables->quiet[pos->side],
        .attacked =
            by_rooks | attacks_of(pos, them, QUEEN) | attacks_king(position_king(pos, them)),
        .unsafe_for =
            {[KNIGHT] = by_pawns, [BISHOP] = by_pawns, [ROOK] = by_minors, [QUEEN] = by_rooks},
    };
    for (int i = 0; i < CONTINUATIONS; i++)
        view->continuation[i] = tables->continuation[earlier[i]];
}

void history_reward(history_tables *tables, const history_view *view, const search_techniques *use,
                    const position *pos, chess_move move, int bonus) {
    if (position_is_noisy(pos, move)) {
        if (use->capture_history)
            history_nudge(history_capture_cell(tables, pos, move), bonus, HISTORY_LIMIT);
        return;
    }
    int arrival = history_arrival(pos, move);
    if (use->history)
        history_nudge(history_quiet_cell(view->quiet, view->attacked, move), bonus, HISTORY_LIMIT);
    for (int i = 0; use->continuation_history && i < CONTINUATIONS; i++)
        if (view->continuation[i] != tables->continuation[NO_ARRIVAL])
            history_nudge(&view->continuation[i][arrival], bonus, HISTORY_LIMIT);
}

void history_learn_correction(history_tables *tables, const position *pos, unsigned sequence,
                              int step) {
    int16_t *cells[CORRECTION_CELLS];
    history_correction_cells(tables, pos, sequence, cells);
    for (int i = 0; i < CORRECTION_CELLS; i++)
        history_nudge(cells[i], step, CORRECTION_LIMIT);
}
