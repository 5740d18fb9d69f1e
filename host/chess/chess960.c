#include "chess/chess960.h"

#include <assert.h>

static void put_pair(position *pos, int type, int file) {
    position_put(pos, piece_make(WHITE, type), square_make(file, 0));
    position_put(pos, piece_make(BLACK, type), square_make(file, 7));
}

/* The empty file that has `skipped` empty ones to its left. */
static int empty_file(const position *pos, int skipped) {
    bitboard empty = bb_row(0) & ~position_occupied(pos);
    for (; skipped > 0; skipped--)
        bb_pop(&empty);
    return bb_first(empty);
}

/* `choice` counts the ten pairs among five empty files, from the left. */
static void put_knights(position *pos, int choice) {
    int first = 0;
    for (int partners = 4; choice >= partners; partners--, first++)
        choice -= partners;
    put_pair(pos, KNIGHT, empty_file(pos, first));
    put_pair(pos, KNIGHT, empty_file(pos, first + choice));
}

position chess960_start(int number) {
    assert(number >= 0 && number < CHESS960_STARTS);
    position pos;
    position_clear(&pos);
    put_pair(&pos, BISHOP, number % 4 * 2 + 1);
    put_pair(&pos, BISHOP, number / 4 % 4 * 2);
    put_pair(&pos, QUEEN, empty_file(&pos, number / 16 % 6));
    put_knights(&pos, number / 96);
    put_pair(&pos, ROOK, empty_file(&pos, 0));
    put_pair(&pos, KING, empty_file(&pos, 0));
    put_pair(&pos, ROOK, empty_file(&pos, 0));
    for (int file = 0; file < 8; file++) {
        position_put(&pos, piece_make(WHITE, PAWN), square_make(file, 1));
        position_put(&pos, piece_make(BLACK, PAWN), square_make(file, 6));
    }
    for (bitboard rooks = pos.by_type[ROOK]; rooks;)
        position_allow_castling(&pos, bb_pop(&rooks));
    pos.chess960 = true;
    position_finish(&pos);
    return pos;
}

int chess960_number(const position *pos) {
    for (int number = 0; number < CHESS960_STARTS; number++)
        if (chess960_start(number).key == pos->key)
            return number;
    return -1;
}
