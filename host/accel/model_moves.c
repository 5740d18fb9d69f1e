/* The order is that of rtl/core/core_select.sv. */
#include "accel/model_moves.h"

#define CENTRE UINT64_C(0x00003C3C3C3C0000)

/* From the top: the target's class, its square, the mover's type, its square, the kind. */
enum { KIND_AT = 0, FROM_AT = 3, MOVER_AT = 9, TO_AT = 12, CLASS_AT = 18 };
enum { CLASS_SPECIAL = QUEEN + 1, CLASS_CENTRE, CLASS_OTHER };

static int target_class(const position *pos, int square, bitboard special) {
    int victim = piece_type(pos->board[square]);
    if (victim != NO_TYPE)
        return QUEEN - victim;
    if (bb_has(special, square))
        return CLASS_SPECIAL;
    return bb_has(CENTRE, square) ? CLASS_CENTRE : CLASS_OTHER;
}

void model_moves_list(model_moves *list, const position *pos, bool noisy, bitboard targets) {
    bitboard special =
        bb_forward(pos->side, position_pieces(pos, pos->side, PAWN)) & (BB_RANK_1 | BB_RANK_8);
    if (pos->en_passant != NO_SQUARE)
        special |= bb_square(pos->en_passant);

    chess_move moves[MOVES_MAX];
    int count = noisy ? movegen_noisy(pos, moves) : movegen_all(pos, moves);
    list->count = 0;
    for (int i = 0; i < count; i++) {
        int from = move_from(moves[i]);
        int to = move_to(moves[i]);
        int kind = move_kind(moves[i]);
        bool under_promotion = move_is_promotion(moves[i]) && kind != MOVE_PROMOTE_QUEEN;
        if (!bb_has(targets, to) || (noisy && under_promotion))
            continue;
        list->ranked[list->count++] =
            (uint32_t)(target_class(pos, to, special) << CLASS_AT | to << TO_AT |
                       piece_type(pos->board[from]) << MOVER_AT | from << FROM_AT |
                       (MOVE_PROMOTE_QUEEN - kind) << KIND_AT);
    }
}

chess_move model_moves_take(model_moves *list) {
    int first = 0;
    uint32_t least = list->ranked[0];
    for (int i = 1; i < list->count; i++) {
        if (list->ranked[i] < least) {
            least = list->ranked[i];
            first = i;
        }
    }
    list->ranked[first] = list->ranked[--list->count];
    return move_make((int)(least >> FROM_AT & 63), (int)(least >> TO_AT & 63),
                     MOVE_PROMOTE_QUEEN - (int)(least >> KIND_AT & 7));
}
