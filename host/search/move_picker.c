#include "search/move_picker.h"

#include <limits.h>

#include "base/util.h"
#include "chess/movegen.h"
#include "search/exchange.h"

ALWAYS_INLINE void generate_noisy(move_picker *picker) {
    const position *pos = picker->pos;
    picker->next = 0;
    picker->end = movegen_noisy(pos, picker->moves);
    for (int i = 0; i < picker->end; i++) {
        chess_move move = picker->moves[i];
        int gain = exchange_value[position_victim(pos, move)] +
                   (move_kind(move) == MOVE_PROMOTE_QUEEN ? exchange_value[QUEEN] : 0);
        int by_material = gain * ORDER_VICTIM_WEIGHT - piece_type(pos->board[move_from(move)]);
        picker->scores[i] = *history_capture_cell(picker->tables, pos, move) / 2 +
                            (picker->use->mvv_lva ? by_material : 0);
    }
}

ALWAYS_INLINE void generate_quiet(move_picker *picker) {
    const position *pos = picker->pos;
    const history_view *view = picker->view;
    int their_king = position_king(pos, !pos->side);
    bitboard diagonals = attacks_bishop(their_king, position_occupied(pos));
    bitboard lines = attacks_rook(their_king, position_occupied(pos));
    const bitboard checks_from[PIECE_TYPES] = {attacks_pawn(!pos->side, their_king),
                                               attacks_knight(their_king), diagonals, lines,
                                               diagonals | lines};

    picker->next = picker->bad_end;
    picker->end = picker->next + movegen_quiet(pos, picker->moves + picker->next);
    for (int i = picker->next; i < picker->end; i++) {
        chess_move move = picker->moves[i];
        int type = piece_type(pos->board[move_from(move)]);
        int escapes = bb_has(view->unsafe_for[type], move_from(move)) -
                      bb_has(view->unsafe_for[type], move_to(move));
        picker->scores[i] =
            history_of_quiet(view, pos, move) + escapes * ORDER_THREAT_WEIGHT +
            bb_has(checks_from[type] & ~view->attacked, move_to(move)) * ORDER_CHECK_BONUS;
    }
}

/* Most nodes stop after a move or two, so selecting beats sorting. */
ALWAYS_INLINE chess_move take_best(move_picker *picker) {
    int best = INT_MIN; /* the score, with the index in its low bits */
    for (int i = picker->next; i < picker->end; i++)
        best = max_int(best, picker->scores[i] * MOVES_MAX + i);
    int index = best & (MOVES_MAX - 1);
    chess_move move = picker->moves[index];
    picker->moves[index] = picker->moves[picker->next];
    picker->scores[index] = picker->scores[picker->next++];
    return move;
}

ALWAYS_INLINE chess_move next_good_noisy(move_picker *picker) {
    while (picker->next < picker->end) {
        chess_move move = take_best(picker);
        if (move == picker->hash_move)
            continue;
        if (!picker->view || !picker->use->static_exchange)
            return move;
        int history = *history_capture_cell(picker->tables, picker->pos, move);
        if (exchange_gains(picker->pos, move, -max_int(history, 0) / ORDER_HISTORY_PER_EXCHANGE_CP))
            return move;
        picker->moves[picker->bad_end++] = move;
    }
    return MOVE_NONE;
}

ALWAYS_INLINE bool killer_applies(const move_picker *picker) {
    return !picker->skip_quiet && picker->killer && picker->killer != picker->hash_move &&
           !position_is_noisy(picker->pos, picker->killer) &&
           movegen_is_legal(picker->pos, picker->killer);
}

CPU_CLONES chess_move move_picker_next(move_picker *picker) {
    chess_move move;
    switch (picker->stage) {
    case PICK_HASH_MOVE:
        picker->stage = PICK_GENERATE_NOISY;
        return picker->hash_move;
    case PICK_GENERATE_NOISY:
        generate_noisy(picker);
        picker->stage = PICK_GOOD_NOISY;
        /* fall through */
    case PICK_GOOD_NOISY:
        move = next_good_noisy(picker);
        if (move)
            return move;
        /* fall through */
    case PICK_KILLER:
        picker->stage = PICK_GENERATE_QUIET;
        if (killer_applies(picker))
            return picker->killer;
        /* fall through */
    case PICK_GENERATE_QUIET:
        if (!picker->skip_quiet)
            generate_quiet(picker);
        picker->stage = PICK_QUIET;
        /* fall through */
    case PICK_QUIET:
        while (!picker->skip_quiet && picker->next < picker->end) {
            move = take_best(picker);
            if (move != picker->hash_move && move != picker->killer)
                return move;
        }
        picker->stage = PICK_BAD_NOISY;
        /* fall through */
    case PICK_BAD_NOISY:
        break;
    }
    return picker->bad_next < picker->bad_end ? picker->moves[picker->bad_next++] : MOVE_NONE;
}
