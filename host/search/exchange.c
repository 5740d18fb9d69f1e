#include "search/exchange.h"

#include "base/util.h"

CPU_CLONES bool exchange_gains(const position *pos, chess_move move, int threshold) {
    int from = move_from(move);
    int to = move_to(move);
    int exposed = move_is_promotion(move) ? move_promoted_type(move) : piece_type(pos->board[from]);
    /* What the last side to capture has to spare, if the exchange ends now. */
    int surplus = exchange_first_gain(pos, move) - threshold;
    if (surplus < 0)
        return false;
    if (surplus >= exchange_value[exposed])
        return true;

    bitboard occupied = position_occupied(pos) ^ bb_square(from);
    if (move_kind(move) == MOVE_EN_PASSANT)
        occupied ^= bb_square(to - pawn_step(pos->side));
    bitboard attackers = position_attackers(pos, to, occupied) & occupied;
    int leader = pos->side;
    for (;;) {
        bitboard replies = attackers & pos->by_color[!leader];
        if (!replies)
            break;
        int type = PAWN;
        while (!(replies & pos->by_type[type]))
            type++;
        if (type == KING && (attackers & pos->by_color[leader]))
            break;
        leader = !leader;
        surplus = exchange_value[exposed] - surplus - 1;
        exposed = type;
        if (surplus >= exchange_value[exposed])
            break;
        occupied ^= bb_square(bb_first(replies & pos->by_type[type]));
        attackers |= (attacks_bishop(to, occupied) & position_diagonal_sliders(pos)) |
                     (attacks_rook(to, occupied) & position_straight_sliders(pos));
        attackers &= occupied;
    }
    return leader == pos->side;
}
