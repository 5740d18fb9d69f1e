#include "search/tree/move_picker.h"

#include "base/util.h"
#include "chess/movegen.h"
#include "search/exchange.h"

/* Keys are scanned in whole blocks, which compile to vector instructions with no branch. */
enum { KEY_BLOCK = 8 };
_Static_assert(MOVES_MAX % KEY_BLOCK == 0, "the last block fits");

ALWAYS_INLINE void begin_keys(move_picker *picker, int count) {
    picker->count = count;
    int *last_block = picker->keys + count / KEY_BLOCK * KEY_BLOCK;
    for (int i = 0; i < KEY_BLOCK; i++)
        last_block[i] = PICK_NO_KEY;
}

ALWAYS_INLINE int set_key(move_picker *picker, int index, int score) {
    return picker->keys[index] = score * MOVES_MAX + index;
}

ALWAYS_INLINE void generate_noisy(move_picker *picker) {
    const position *pos = picker->pos;
    int count = movegen_noisy(pos, picker->moves);
    int best = PICK_NO_KEY;
    begin_keys(picker, count);
    for (int i = 0; i < count; i++) {
        chess_move move = picker->moves[i];
        int gain = exchange_first_gain(pos, move);
        int by_material =
            gain * picker->tuned->order_victim_weight - piece_type(pos->board[move_from(move)]);
        int score = *history_capture_cell(picker->tables, pos, move) / 2 +
                    (picker->use->mvv_lva ? by_material : 0);
        best = max_int(best, set_key(picker, i, score));
    }
    picker->best_key = best;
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

    int count = movegen_quiet(pos, picker->moves);
    int best = PICK_NO_KEY;
    begin_keys(picker, count);
    for (int i = 0; i < count; i++) {
        chess_move move = picker->moves[i];
        int type = piece_type(pos->board[move_from(move)]);
        int escapes = bb_has(view->unsafe_for[type], move_from(move)) -
                      bb_has(view->unsafe_for[type], move_to(move));
        int score = history_of_quiet(view, pos, move) +
                    escapes * picker->tuned->order_threat_weight +
                    bb_has(checks_from[type] & ~view->attacked, move_to(move)) *
                        picker->tuned->order_check_bonus;
        best = max_int(best, set_key(picker, i, score));
    }
    picker->best_key = best;
}

/* Most nodes stop after a move or two, so selecting beats sorting. Nothing is written to the keys:
 * the next best is the nearest below, and the distance to those above wraps round. */
ALWAYS_INLINE chess_move take_best(move_picker *picker) {
    unsigned ceiling = (unsigned)picker->best_key - 1;
    unsigned nearest = UINT_MAX;
    int scanned = (picker->count / KEY_BLOCK + 1) * KEY_BLOCK;
    for (int i = 0; i < scanned; i++) {
        unsigned distance = ceiling - (unsigned)picker->keys[i];
        nearest = distance < nearest ? distance : nearest;
    }
    chess_move move = picker->moves[picker->best_key & (MOVES_MAX - 1)];
    picker->best_key = (int)(ceiling - nearest);
    return move;
}

ALWAYS_INLINE chess_move next_good_noisy(move_picker *picker) {
    while (picker->best_key != PICK_NO_KEY) {
        chess_move move = take_best(picker);
        if (move == picker->hash_move)
            continue;
        if (!picker->view || !picker->use->static_exchange ||
            history_view_is_safe(picker->view, move))
            return move;
        int history = *history_capture_cell(picker->tables, picker->pos, move);
        if (exchange_gains(picker->pos, move,
                           -max_int(history, 0) / picker->tuned->order_history_per_exchange_cp))
            return move;
        picker->bad_moves[picker->bad_end++] = move;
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
        while (!picker->skip_quiet && picker->best_key != PICK_NO_KEY) {
            move = take_best(picker);
            if (move != picker->hash_move && move != picker->killer)
                return move;
        }
        picker->stage = PICK_BAD_NOISY;
        /* fall through */
    case PICK_BAD_NOISY:
        break;
    }
    return picker->bad_next < picker->bad_end ? picker->bad_moves[picker->bad_next++] : MOVE_NONE;
}
