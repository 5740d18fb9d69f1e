#include "eval/kpk.h"

#include <pthread.h>

enum { FIRST_PAWN_SQUARE = 8, LAST_PAWN_SQUARE = 55 };

/* White has the pawn. By who moves, the pawn and White's king: where Black's king is lost. */
static bitboard lost[COLORS][SQUARES][SQUARES];

static bitboard around(bitboard set) {
    bitboard beside = bb_east(set) | bb_west(set);
    return beside | (set | beside) << 8 | (set | beside) >> 8;
}

static bitboard white_wins(int pawn, int king) {
    bitboard wins = 0;
    for (bitboard steps = around(bb_square(king)) & ~bb_square(pawn); steps;)
        wins |= lost[BLACK][pawn][bb_pop(&steps)];
    int ahead = pawn + 8;
    bitboard front = bb_square(ahead);
    if (king != ahead && ahead >= A8) /* where a queen would stalemate, a rook wins */
        wins |= ~front & (around(bb_square(king)) & front ? ~(bitboard)0 : ~around(front));
    else if (king != ahead)
        wins |= lost[BLACK][ahead][king];
    if (square_row(pawn) == 1 && king != ahead && king != ahead + 8)
        wins |= lost[BLACK][ahead + 8][king] & ~front;
    bitboard own = bb_square(king) | bb_square(pawn);
    return wins & ~(own | around(bb_square(king)) | bb_pawn_attacks(WHITE, bb_square(pawn)));
}

static bitboard black_loses(int pawn, int king) {
    bitboard barred = bb_square(king) | around(bb_square(king));
    bitboard open = ~(barred | bb_pawn_attacks(WHITE, bb_square(pawn)));
    return around(open) & ~around(open & ~lost[WHITE][pawn][king]) & ~barred & ~bb_square(pawn);
}

static void work_out(void) {
    for (int pawn = LAST_PAWN_SQUARE; pawn >= FIRST_PAWN_SQUARE; pawn--) {
        for (bool changed = true; changed;) {
            changed = false;
            for (int king = 0; king < SQUARES; king++) {
                bitboard wins = king == pawn ? 0 : white_wins(pawn, king);
                changed |= wins != lost[WHITE][pawn][king];
                lost[WHITE][pawn][king] = wins;
                lost[BLACK][pawn][king] = king == pawn ? 0 : black_loses(pawn, king);
            }
        }
    }
}

bool kpk_is_won(const position *pos) {
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, work_out);
    int pawn = bb_first(pos->by_type[PAWN]);
    int owner = piece_color(pos->board[pawn]);
    int king = square_relative(owner, position_king(pos, owner));
    return bb_has(lost[pos->side != owner][square_relative(owner, pawn)][king],
                  square_relative(owner, position_king(pos, !owner)));
}
