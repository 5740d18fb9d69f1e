#include "knowledge/polyglot.h"

#include <stdlib.h>

#include "base/random.h"
#include "chess/movegen.h"

enum { CASTLING_AT = 768, EN_PASSANT_AT = 772, WHITE_TO_MOVE_AT = 780 };

/* The top byte of `learn` marks this use of the other three, and is its version. */
enum { GAMES_MARK = 0x5A << 24, GAMES_MAX = (1 << 24) - 1 };

static const uint64_t keys[WHITE_TO_MOVE_AT + 1] = {
#include "knowledge/polyglot_keys.inc"
};

static int en_passant_square(const position *pos, chess_move last_move) {
    int to = move_to(last_move);
    if (pos->en_passant != NO_SQUARE || piece_type(pos->board[to]) != PAWN ||
        abs(to - move_from(last_move)) != 16)
        return pos->en_passant;
    bitboard beside = bb_east(bb_square(to)) | bb_west(bb_square(to));
    return beside & position_pieces(pos, pos->side, PAWN) ? to : NO_SQUARE;
}

/* The key, with only the men on `squares`. */
static uint64_t partial_key(const position *pos, chess_move last_move, bitboard squares) {
    uint64_t key = pos->side == WHITE ? keys[WHITE_TO_MOVE_AT] : 0;
    for (bitboard pieces = position_occupied(pos) & squares; pieces;) {
        int square = bb_pop(&pieces);
        key ^= keys[(pos->board[square] ^ 1) * SQUARES + square]; /* Black comes first */
    }
    for (int right = 0; right < 4; right++)
        key ^= pos->castling >> right & 1 ? keys[CASTLING_AT + right] : 0;
    int passed = en_passant_square(pos, last_move);
    return passed == NO_SQUARE ? key : key ^ keys[EN_PASSANT_AT + square_file(passed)];
}

uint64_t polyglot_key(const position *pos, chess_move last_move) {
    return partial_key(pos, last_move, UINT64_MAX);
}

uint64_t polyglot_key_change(const position *before, chess_move last_move, chess_move move,
                             const position *after) {
    bitboard changed = (before->by_color[WHITE] ^ after->by_color[WHITE]) |
                       (before->by_color[BLACK] ^ after->by_color[BLACK]) |
                       (before->by_type[KING] ^ after->by_type[KING]); /* it may swap with a rook */
    return partial_key(before, last_move, changed) ^ partial_key(after, move, changed);
}

bool polyglot_has_key(const position *pos) {
    for (int right = 0; right < CASTLING_RIGHTS && pos->chess960; right++) {
        int rook = position_castling_rook(pos, right);
        for (int further = 1; further <= pos->rook_inset[right]; further++)
            if (pos->board[right % 2 ? rook - further : rook + further] == pos->board[rook])
                return false;
    }
    return true;
}

uint64_t polyglot_entry_name(uint64_t key, uint16_t code) {
    return key ^ rng_next(&(rng){code});
}

uint32_t polyglot_learn_from_games(uint32_t games) {
    return games ? GAMES_MARK | (games < GAMES_MAX ? games : GAMES_MAX) : 0;
}

int polyglot_games(uint32_t learn) {
    return (learn & ~(uint32_t)GAMES_MAX) == GAMES_MARK ? (int)(learn & GAMES_MAX) : 0;
}

uint16_t polyglot_code_move(chess_move move, bool chess960) {
    int to = move_to(move);
    if (move_kind(move) == MOVE_CASTLE && !chess960) /* the king takes its rook */
        to = square_make(to > move_from(move) ? 7 : 0, square_row(to));
    return (uint16_t)(to | move_from(move) << 6 |
                      (move_is_promotion(move) ? move_promoted_type(move) << 12 : 0));
}

chess_move polyglot_read_move(const position *pos, uint16_t code) {
    chess_move moves[MOVES_MAX];
    for (int count = movegen_all(pos, moves); count-- > 0;)
        if (polyglot_code_move(moves[count], pos->chess960) == code)
            return moves[count];
    return MOVE_NONE;
}

polyglot_entry polyglot_unpack(const uint8_t bytes[POLYGLOT_ENTRY_BYTES]) {
    polyglot_entry entry = {0, (uint16_t)(bytes[8] << 8 | bytes[9]),
                            (uint16_t)(bytes[10] << 8 | bytes[11]), 0};
    for (int i = 12; i < POLYGLOT_ENTRY_BYTES; i++)
        entry.learn = entry.learn << 8 | bytes[i];
    for (int i = 0; i < 8; i++)
        entry.key = entry.key << 8 | bytes[i];
    return entry;
}

void polyglot_pack(polyglot_entry entry, uint8_t bytes[POLYGLOT_ENTRY_BYTES]) {
    uint64_t rest = (uint64_t)entry.move << 48 | (uint64_t)entry.weight << 32 | entry.learn;
    for (int i = 0; i < 8; i++) {
        bytes[i] = (uint8_t)(entry.key >> (56 - 8 * i));
        bytes[8 + i] = (uint8_t)(rest >> (56 - 8 * i));
    }
}
