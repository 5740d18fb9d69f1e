#include "chess/notation.h"

#include <ctype.h>
#include <stdio.h>
#include <string.h>
#include <strings.h>

#include "chess/attacks.h"
#include "chess/movegen.h"

enum { TYPED_MOVE_MAX_BYTES = 24 };

static const char type_letters[] = "PNBRQK";

static char *put_square(char *out, int square) {
    *out++ = (char)('a' + square_file(square));
    *out++ = (char)('1' + square_row(square));
    return out;
}

char *notation_uci(chess_move move, char text[MOVE_TEXT_BYTES]) {
    if (move == MOVE_NONE)
        return memcpy(text, "0000", sizeof "0000");
    char *out = put_square(put_square(text, move_from(move)), move_to(move));
    if (move_is_promotion(move))
        *out++ = (char)tolower(type_letters[move_promoted_type(move)]);
    *out = '\0';
    return text;
}

/* The move that these squares mean, legal or not. `promoted` may be NO_TYPE. */
static chess_move move_between(const position *pos, int from, int to, int promoted) {
    int type = piece_type(pos->board[from]);
    int kind = MOVE_NORMAL;
    if (promoted != NO_TYPE)
        kind = MOVE_PROMOTE_KNIGHT + promoted - KNIGHT;
    else if (type == KING && (pos->chess960 ? pos->board[to] == piece_make(pos->side, ROOK)
                                            : to == from + 2 || to == from - 2))
        kind = MOVE_CASTLE;
    else if (type == PAWN && to == pos->en_passant)
        kind = MOVE_EN_PASSANT;
    return move_make(from, to, kind);
}

/* Those of `candidates` that can legally go to `to`. */
static bitboard legal_origins(const position *pos, bitboard candidates, int to, int promoted) {
    bitboard occupied = position_occupied(pos);
    candidates &= pos->by_type[PAWN] | pos->by_type[KING] |
                  (attacks_knight(to) & pos->by_type[KNIGHT]) |
                  (attacks_bishop(to, occupied) & ~pos->by_type[ROOK]) |
                  (attacks_rook(to, occupied) & position_straight_sliders(pos));
    bitboard origins = 0;
    while (candidates) {
        int from = bb_pop(&candidates);
        if (movegen_is_legal(pos, move_between(pos, from, to, promoted)))
            origins |= bb_square(from);
    }
    return origins;
}

static char *put_origin(char *out, const position *pos, chess_move move) {
    int from = move_from(move);
    int type = piece_type(pos->board[from]);
    bitboard rivals = legal_origins(pos, position_pieces(pos, pos->side, type) ^ bb_square(from),
                                    move_to(move), NO_TYPE);
    bool file_is_shared = rivals & bb_file(square_file(from));
    *out++ = type_letters[type];
    if (rivals && (!file_is_shared || (rivals & bb_row(square_row(from)))))
        *out++ = (char)('a' + square_file(from));
    if (file_is_shared)
        *out++ = (char)('1' + square_row(from));
    return out;
}

char *notation_san(const position *pos, chess_move move, char text[MOVE_TEXT_BYTES]) {
    if (move == MOVE_NONE)
        return notation_uci(move, text);
    char *out = text;
    if (move_kind(move) == MOVE_CASTLE) {
        out = stpcpy(out, move_castles_short(move) ? "O-O" : "O-O-O");
    } else {
        bool captures = position_victim(pos, move) != NO_TYPE;
        if (piece_type(pos->board[move_from(move)]) != PAWN)
            out = put_origin(out, pos, move);
        else if (captures)
            *out++ = (char)('a' + square_file(move_from(move)));
        if (captures)
            *out++ = 'x';
        out = put_square(out, move_to(move));
        if (move_is_promotion(move)) {
            *out++ = '=';
            *out++ = type_letters[move_promoted_type(move)];
        }
    }
    position next;
    position_play(pos, move, &next);
    if (next.checkers)
        *out++ = movegen_count(&next) ? '+' : '#';
    *out = '\0';
    return text;
}

char *notation_line(const position *start, const chess_move *moves, int count, char *text,
                    size_t bytes) {
    position pos = *start;
    size_t length = 0;
    for (int i = 0; i < count; i++) {
        char number[16] = "";
        char san[MOVE_TEXT_BYTES];
        if (pos.side == WHITE || i == 0)
            snprintf(number, sizeof number, "%u%s", pos.fullmove, pos.side == WHITE ? "." : "...");
        size_t added = (size_t)snprintf(text + length, bytes - length, "%s%s%s", i ? " " : "",
                                        number, notation_san(&pos, moves[i], san));
        if (added >= bytes - length)
            break;
        length += added;
        position_advance(&pos, moves[i]);
    }
    text[length] = '\0';
    return text;
}

static int read_file(char letter) {
    int file = (letter | 0x20) - 'a';
    return file >= 0 && file < 8 ? file : -1;
}

static int read_row(char digit) {
    return digit >= '1' && digit <= '8' ? digit - '1' : -1;
}

static int read_square(const char *text) {
    if (read_file(text[0]) < 0 || read_row(text[1]) < 0)
        return NO_SQUARE;
    return square_make(read_file(text[0]), read_row(text[1]));
}

static int read_type(char letter) {
    for (int type = PAWN; type < PIECE_TYPES; type++)
        if (type_letters[type] == (letter & ~0x20))
            return type;
    return NO_TYPE;
}

static bool can_promote_to(int type) {
    return type >= KNIGHT && type <= QUEEN;
}

chess_move notation_parse_uci(const position *pos, const char *text) {
    size_t length = strnlen(text, MOVE_TEXT_BYTES);
    if (length != 4 && (length != 5 || !can_promote_to(read_type(text[4]))))
        return MOVE_NONE;
    int from = read_square(text);
    int to = read_square(text + 2);
    if (from == NO_SQUARE || to == NO_SQUARE)
        return MOVE_NONE;
    chess_move move = move_between(pos, from, to, read_type(text[4]));
    return movegen_is_legal(pos, move) ? move : MOVE_NONE;
}

/* Keeps only what tells one move from another. Returns the length, or 0 if it is too long. */
static int strip_decoration(const char *text, char bare[TYPED_MOVE_MAX_BYTES]) {
    int length = 0;
    for (; *text; text++) {
        if (!isalnum((unsigned char)*text) ? strchr(":-=+#!?()/., \t", *text) != NULL
                                           : (*text | 0x20) == 'x')
            continue;
        if (length == TYPED_MOVE_MAX_BYTES - 1)
            return 0;
        bare[length++] = *text;
    }
    if (length > 3 && strncasecmp(bare + length - 2, "ep", 2) == 0)
        length -= 2;
    bare[length] = '\0';
    return length;
}

/* What a written move says; the move itself may not exist. */
typedef struct {
    bitboard origins;
    int to;
    int promoted;
} move_pattern;

/* Reads an optional file and row that make up all of `text`, and narrows the origins by them. */
static bool read_origin(const position *pos, const char *text, int type, move_pattern *pattern) {
    bitboard squares = UINT64_MAX;
    if (read_file(*text) >= 0)
        squares = bb_file(read_file(*text++));
    else if (type == PAWN || type == NO_TYPE)
        squares = bb_file(square_file(pattern->to));
    if (read_row(*text) >= 0)
        squares &= bb_row(read_row(*text++));
    if (type == NO_TYPE && !bb_has_several(squares))
        pattern->origins = squares & pos->by_color[pos->side]; /* coordinates name no piece */
    else
        pattern->origins = squares & position_pieces(pos, pos->side, type == NO_TYPE ? PAWN : type);
    return *text == '\0';
}

static bool read_pattern(const position *pos, const char *text, move_pattern *pattern) {
    char bare[TYPED_MOVE_MAX_BYTES];
    int length = strip_decoration(text, bare);
    *pattern = (move_pattern){.promoted = NO_TYPE};
    if (length < 2)
        return false;
    if (length <= 3 && (int)strspn(bare, "Oo0") == length) {
        if (pos->castling >> castling_right(pos->side, length == 2) & 1) {
            pattern->origins = position_pieces(pos, pos->side, KING);
            pattern->to = move_to(position_castling_move(pos, length == 2));
        }
        return true;
    }
    if (length > 2 && can_promote_to(read_type(bare[length - 1])))
        pattern->promoted = read_type(bare[--length]);
    pattern->to = read_square(bare + length - 2);
    if (pattern->to == NO_SQUARE)
        return false;
    bare[length - 2] = '\0';

    int type = read_type(bare[0]);
    if (type == NO_TYPE)
        return read_origin(pos, bare, NO_TYPE, pattern);
    if (type != BISHOP)
        return read_origin(pos, bare + 1, type, pattern);

    /* A "b" is a bishop or a file. Its case decides, unless that reading has no legal move. */
    move_pattern as_bishop = *pattern;
    move_pattern as_file = *pattern;
    bool bishop_reads = read_origin(pos, bare + 1, BISHOP, &as_bishop);
    if (!read_origin(pos, bare, NO_TYPE, &as_file)) {
        *pattern = as_bishop;
        return bishop_reads;
    }
    bool small = bare[0] == 'b';
    *pattern = small ? as_file : as_bishop;
    /* "Bxc6" beside a small square is deliberate; "BXC6" is a locked shift key. */
    bool case_is_deliberate = !small && strpbrk(text, "abcdefghx");
    /* A promotion that names no piece is still a pawn's move. */
    if (!case_is_deliberate &&
        !legal_origins(pos, pattern->origins, pattern->to, pattern->promoted) &&
        !legal_origins(pos, pattern->origins, pattern->to, QUEEN))
        *pattern = small ? as_bishop : as_file;
    return true;
}

status notation_parse(const position *pos, const char *text, chess_move *move,
                      error_message *error) {
    move_pattern pattern;
    if (!read_pattern(pos, text, &pattern))
        return error_set(error, STATUS_BAD_INPUT, "unreadable move '%.30s'", text);
    bitboard origins = legal_origins(pos, pattern.origins, pattern.to, pattern.promoted);
    if (bb_has_several(origins))
        return error_set(error, STATUS_BAD_INPUT, "ambiguous move '%.30s'", text);
    if (!origins) {
        bool lacks_piece = legal_origins(pos, pattern.origins, pattern.to, QUEEN) != 0;
        return error_set(error, STATUS_BAD_INPUT, "illegal move '%.30s'%s", text,
                         lacks_piece ? ": name the piece to promote to" : "");
    }
    *move = move_between(pos, bb_first(origins), pattern.to, pattern.promoted);
    return STATUS_OK;
}
