/* Private to model.c, which must inline it: making a move, as rtl/core/core_make.sv does. */
#pragma once
#include "chess/zobrist.h"
#include "core/model_slot.h"
#include "eval/core_terms.h"

static inline int mover_at(const core_model_slot *slot, int ply) {
    return slot->work->pos.side ^ (ply & 1);
}

/* Lifts a piece or drops it, in the frame of the node whose mover has this colour. */
ALWAYS_INLINE void toggle(const core_model_tables *tables, core_model_node *node, int color,
                          int side, int type, int square, int sign) {
    const core_model_sums *piece = &tables->pieces[core_input(side, type, square)];
    node->board.by_type[type] ^= bb_square(square);
    node->board.by_side[side] ^= bb_square(square);
    node->force[side] += sign * core_force_of(type);
    node->piece_key ^=
        zobrist.piece[piece_make(color ^ side, type)][square_relative(color, square)];
    node->sums.mg += sign * piece->mg;
    node->sums.eg += sign * piece->eg;
#pragma GCC unroll 2
    for (int i = 0; i < CORE_NEURON_VECTORS; i++) {
        node->sums.neurons[OWN][i] += (uint8_t)sign * piece->neurons[OWN][i];
        node->sums.neurons[ENEMY][i] += (uint8_t)sign * piece->neurons[ENEMY][i];
    }
}

static inline int rights_lost(int square) {
    return (square == E1 || square == H1) | (square == E1 || square == A1) << 1 |
           (square == H8) << 2 | (square == A8) << 3;
}

/* What a move of the side `color` adds for White. */
ALWAYS_INLINE int residual_of(const core_model *core, const core_model_move *move, int color) {
    int from = square_relative(color, move->from), to = square_relative(color, move->to);
    int placed =
        move->kind >= MOVE_PROMOTE_KNIGHT ? move->kind - MOVE_PROMOTE_KNIGHT + KNIGHT : move->mover;
    int taken = move->kind == MOVE_CASTLE       ? CORE_CASTLING_ROOK
                : move->kind == MOVE_EN_PASSANT ? PAWN
                                                : move->victim;
    return core->residuals[core_residual_address(piece_make(color, placed), to)] -
           core->residuals[core_residual_address(piece_make(color, move->mover), from)] -
           core->residuals[core_residual_address(piece_make(!color, taken),
                                                 move->kind == MOVE_EN_PASSANT ? to ^ 8 : to)];
}

/* Plays the node's move, or its pass, and turns the board round. */
ALWAYS_INLINE void make(const core_model_slot *slot, const core_model_node *node,
                        core_model_node *child) {
    child->board = core_board_turn(&node->board);
#pragma GCC unroll 2
    for (int i = 0; i < CORE_NEURON_VECTORS; i++) {
        child->sums.neurons[OWN][i] = node->sums.neurons[ENEMY][i];
        child->sums.neurons[ENEMY][i] = node->sums.neurons[OWN][i];
    }
    child->sums.mg = -node->sums.mg;
    child->sums.eg = -node->sums.eg;
    child->force[OWN] = node->force[ENEMY];
    child->force[ENEMY] = node->force[OWN];
    child->piece_key = node->piece_key;
    child->residual = node->residual;
    child->castling = core_turn_rights(node->castling);
    child->passant = 0;
    child->rule50 = node->rule50;
    child->past = 0;
    if (node->passed)
        return;

    const core_model_tables *tables = &slot->core->tables;
    const core_model_move *move = &node->move;
    int color = mover_at(slot, slot->ply + 1);
    child->residual += residual_of(slot->core, move, !color);
    int from = move->from ^ 56;
    int to = move->to ^ 56;
    if (move->victim != NO_TYPE)
        toggle(tables, child, color, OWN, move->victim, to, -1);
    toggle(tables, child, color, ENEMY, move->mover, from, -1);
    bool promotes = move->kind >= MOVE_PROMOTE_KNIGHT;
    toggle(tables, child, color, ENEMY,
           promotes ? move->kind - MOVE_PROMOTE_KNIGHT + KNIGHT : move->mover, to, 1);
    if (move->kind == MOVE_EN_PASSANT) {
        toggle(tables, child, color, OWN, PAWN, to + 8, -1);
    } else if (move->kind == MOVE_CASTLE) {
        toggle(tables, child, color, ENEMY, ROOK, to == G8 ? H8 : A8, -1);
        toggle(tables, child, color, ENEMY, ROOK, to == G8 ? F8 : D8, 1);
    }
    if (node->castling)
        child->castling =
            core_turn_rights(node->castling & ~rights_lost(move->from) & ~rights_lost(move->to));
    if (move->mover == PAWN && from - to == 16)
        child->passant =
            bb_square(to + 8) & bb_pawn_attacks(OWN, core_pieces(&child->board, OWN, PAWN));
    bool is_reversible = move->mover != PAWN && move->victim == NO_TYPE;
    child->rule50 = is_reversible ? node->rule50 + 1 : 0;
    child->past = is_reversible ? min_int(node->past + 1, CORE_LOOK_BACK) : 0;
}
