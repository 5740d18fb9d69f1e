#include <string.h>

#include "base/bytes.h"
#include "base/util.h"
#include "tune/label/file.h"

enum { MEN_MAX = 32, LABEL_HEAD_BYTES = 3, CHANGE_BYTES = 2, SIDE_SHIFT = 4 };

void label_family_start(label_family *family, const position *parent) {
    memcpy(family->board, parent->board, sizeof family->board);
    family->count = 0;
}

void label_family_add(label_family *family, const position *pos, int score_cp) {
    label made = {.score_cp = (int16_t)clamp_int(score_cp, -LABEL_SCORE_MAX, LABEL_SCORE_MAX),
                  .side = pos->side};
    for (int square = 0; square < SQUARES; square++) {
        if (pos->board[square] == family->board[square])
            continue;
        if (made.change_count == LABEL_CHANGES_MAX)
            return;
        made.changes[made.change_count].square = (uint8_t)square;
        made.changes[made.change_count++].piece = pos->board[square];
    }
    if (family->count < FAMILY_MAX)
        family->labels[family->count++] = made;
}

size_t label_family_pack(const label_family *family, uint8_t *bytes) {
    uint8_t *men = bytes + sizeof(bitboard);
    bitboard occupied = 0;
    int count = 0;
    for (int square = 0; square < SQUARES; square++) {
        int piece = family->board[square];
        if (piece == NO_PIECE)
            continue;
        occupied |= bb_square(square);
        men[count / 2] = (uint8_t)(count % 2 ? men[count / 2] | piece << 4 : piece);
        count++;
    }
    bytes_put(bytes, occupied, sizeof occupied);
    uint8_t *at = men + (count + 1) / 2;
    *at++ = (uint8_t)family->count;
    for (const label *item = family->labels; item < family->labels + family->count; item++) {
        at = bytes_put(at, (uint16_t)item->score_cp, 2);
        *at++ = (uint8_t)(item->side << SIDE_SHIFT | item->change_count);
        for (int i = 0; i < item->change_count; i++) {
            *at++ = item->changes[i].square;
            *at++ = item->changes[i].piece;
        }
    }
    return (size_t)(at - bytes);
}

/* Counts kings and men in one number, a byte for each. */
static int census(int piece) {
    return piece == NO_PIECE ? 0
                             : 1 + (piece_type(piece) == KING ? 256 << 8 * piece_color(piece) : 0);
}

static bool is_playable(int men) {
    return men >> 8 == 0x101 && (men & UINT8_MAX) <= MEN_MAX;
}

static const uint8_t *unpack_label(const uint8_t *at, const uint8_t *end, const uint8_t *board,
                                   int men, label *item) {
    if (end - at < LABEL_HEAD_BYTES)
        return NULL;
    item->score_cp = (int16_t)bytes_get(at, 2);
    item->side = at[2] >> SIDE_SHIFT & 1;
    item->change_count = at[2] & LABEL_CHANGES_MAX;
    at += LABEL_HEAD_BYTES;
    if (end - at < item->change_count * CHANGE_BYTES)
        return NULL;
    for (int i = 0, last = -1; i < item->change_count; i++, last = at[0], at += CHANGE_BYTES) {
        if (at[0] >= SQUARES || at[0] <= last || at[1] > NO_PIECE)
            return NULL;
        item->changes[i].square = at[0];
        item->changes[i].piece = at[1];
        men += census(at[1]) - census(board[at[0]]);
    }
    return is_playable(men) ? at : NULL;
}

size_t label_family_unpack(const uint8_t *bytes, size_t length, label_family *family) {
    const uint8_t *end = bytes + length;
    bitboard occupied = length > sizeof occupied ? bytes_get(bytes, sizeof occupied) : 0;
    size_t board_bytes = sizeof occupied + (size_t)(bb_count(occupied) + 1) / 2;
    if (length <= board_bytes)
        return 0;
    memset(family->board, NO_PIECE, sizeof family->board);
    int men = 0;
    for (int i = 0; occupied; i++) {
        int piece = bytes[sizeof occupied + (size_t)i / 2] >> i % 2 * 4 & 15;
        if (piece >= NO_PIECE)
            return 0;
        family->board[bb_pop(&occupied)] = (uint8_t)piece;
        men += census(piece);
    }
    const uint8_t *at = bytes + board_bytes;
    family->count = *at++;
    if (!is_playable(men) || family->count > FAMILY_MAX)
        return 0;
    for (int i = 0; i < family->count && at; i++)
        at = unpack_label(at, end, family->board, men, &family->labels[i]);
    return at ? (size_t)(at - bytes) : 0;
}
