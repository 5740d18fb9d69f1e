#include "chess/fen.h"

#include <ctype.h>
#include <stdio.h>
#include <string.h>

#include "base/text.h"
#include "base/util.h"
#include "chess/pgn_text.h"

enum { FEN_INPUT_MAX_BYTES = 256, FULLMOVE_MAX = 1000000000 };

#define ROOK_FILES "ABCDEFGHabcdefgh"

static const char piece_letters[] = "PpNnBbRrQqKk";
static const char castling_letters[] = "KQkq";
static const char *const color_names[COLORS] = {"White", "Black"};

/* An empty field. */
static bool is_dash(const char *text) {
    return text[strspn(text, "-")] == '\0';
}

static status parse_row(const char **cursor, int row, position *pos, error_message *error) {
    int file = 0;
    for (; **cursor && **cursor != '/'; ++*cursor) {
        char letter = **cursor;
        const char *piece = strchr(piece_letters, letter);
        if (!piece && (letter < '1' || letter > '8'))
            return error_set(error, STATUS_BAD_INPUT,
                             "'%c' on rank %d is neither a piece nor a number from 1 to 8", letter,
                             row + 1);
        if (piece && file < 8)
            position_put(pos, (int)(piece - piece_letters), square_make(file, row));
        file += piece ? 1 : letter - '0';
    }
    if (file != 8)
        return error_set(error, STATUS_BAD_INPUT, "rank %d has %d squares, not 8", row + 1, file);
    return STATUS_OK;
}

static status parse_board(const char *text, position *pos, error_message *error) {
    int rows = 1;
    for (const char *letter = text; *letter; letter++)
        rows += *letter == '/';
    if (rows != 8)
        return error_set(error, STATUS_BAD_INPUT, "the board needs 8 ranks between slashes, not %d",
                         rows);
    for (int row = 7; row >= 0; row--, text++)
        if (parse_row(&text, row, pos, error) != STATUS_OK)
            return STATUS_BAD_INPUT;
    return STATUS_OK;
}

/* This also bounds the number of legal moves, which MOVES_MAX relies on. */
static status check_army(const position *pos, int color, error_message *error) {
    static const int at_start[PIECE_TYPES] = {8, 2, 2, 2, 1, 1};
    const char *name = color_names[color];
    int kings = bb_count(position_pieces(pos, color, KING));
    if (kings == 0)
        return error_set(error, STATUS_BAD_INPUT, "%s has no king", name);
    if (kings > 1)
        return error_set(error, STATUS_BAD_INPUT, "%s has %d kings", name, kings);
    int pawns = bb_count(position_pieces(pos, color, PAWN));
    if (pawns > 8)
        return error_set(error, STATUS_BAD_INPUT, "%s has %d pawns", name, pawns);
    int promoted = 0;
    for (int type = KNIGHT; type <= QUEEN; type++)
        promoted += max_int(0, bb_count(position_pieces(pos, color, type)) - at_start[type]);
    if (pawns + promoted > 8)
        return error_set(error, STATUS_BAD_INPUT,
                         "%s has more pieces than its missing pawns could have promoted to", name);
    return STATUS_OK;
}

static bitboard checkers_of(const position *pos, int color) {
    return position_attackers(pos, position_king(pos, color), position_occupied(pos)) &
           pos->by_color[!color];
}

static status check_possible(const position *pos, error_message *error) {
    if (check_army(pos, WHITE, error) != STATUS_OK || check_army(pos, BLACK, error) != STATUS_OK)
        return STATUS_BAD_INPUT;
    bitboard stranded = pos->by_type[PAWN] & (BB_ROW_1 | BB_ROW_8);
    if (stranded)
        return error_set(error, STATUS_BAD_INPUT, "a pawn stands on the %s rank, at %c%d",
                         stranded & BB_ROW_1 ? "first" : "last",
                         'a' + square_file(bb_first(stranded)), 1 + square_row(bb_first(stranded)));
    if (attacks_king(position_king(pos, WHITE)) & pos->by_type[KING])
        return error_set(error, STATUS_BAD_INPUT, "the kings stand next to each other, in check");
    if (checkers_of(pos, !pos->side))
        return error_set(error, STATUS_BAD_INPUT, "%s is in check, but it is %s's move",
                         color_names[!pos->side], color_names[pos->side]);
    if (bb_count(checkers_of(pos, pos->side)) > 2)
        return error_set(error, STATUS_BAD_INPUT, "%s is in check from more than two pieces",
                         color_names[pos->side]);
    return STATUS_OK;
}

/* The rooks that could castle on one wing: those beside their king on its back row. */
static bitboard wing_rooks(const position *pos, int color, bool is_short) {
    bitboard king = position_pieces(pos, color, KING) & bb_relative_row(color, 0);
    bitboard wing = is_short ? ~(king | (king - 1)) : king - 1;
    return king ? position_pieces(pos, color, ROOK) & bb_relative_row(color, 0) & wing : 0;
}

static int outermost(bitboard rooks, bool is_short) {
    if (!rooks)
        return NO_SQUARE;
    return is_short ? bb_last(rooks) : bb_first(rooks);
}

/* The rook that a letter of the castling field means, or NO_SQUARE. */
static int claimed_rook(const position *pos, char letter) {
    int color = islower((unsigned char)letter) ? BLACK : WHITE;
    int small = tolower((unsigned char)letter);
    if (small <= 'h') {
        int square = square_relative(color, small - 'a');
        bitboard rooks = wing_rooks(pos, color, true) | wing_rooks(pos, color, false);
        return bb_has(rooks, square) ? square : NO_SQUARE;
    }
    bool is_short = small == 'k';
    int rook = outermost(wing_rooks(pos, color, is_short), is_short);
    bool is_at_home = position_king(pos, color) == square_relative(color, E1) &&
                      rook == square_relative(color, is_short ? H1 : A1);
    return pos->chess960 || is_at_home ? rook : NO_SQUARE;
}

/* Whether KQkq fit only Chess960: both sides claim rights, and their kings and rooks mirror each
 * other away from the ordinary squares. A FEN that merely kept stale rights seldom does. */
static bool only_fits_chess960(const position *pos, const char *text) {
    position trial = *pos;
    trial.chess960 = true;
    for (; *text; text++) {
        int rook = claimed_rook(&trial, *text);
        if (rook == NO_SQUARE)
            return false;
        position_allow_castling(&trial, rook);
    }
    int white = trial.castling & 3;
    int black = trial.castling >> 2;
    for (int wing = 0; wing < 2; wing++)
        if ((white & black) >> wing & 1 && trial.rook_inset[wing] != trial.rook_inset[2 + wing])
            return false;
    position_set_chess960(&trial, false);
    return trial.chess960 && white && black &&
           position_king(pos, WHITE) == square_relative(BLACK, position_king(pos, BLACK));
}

static status parse_castling(const char *text, bool may_guess, position *pos,
                             error_message *message) {
    if (is_dash(text))
        return STATUS_OK;
    if (text[strspn(text, "KQkq" ROOK_FILES)])
        return error_set(message, STATUS_BAD_INPUT,
                         "castling rights are '-', letters from KQkq, or in Chess960 the rooks' "
                         "files, not '%.20s'",
                         text);
    pos->chess960 |= strpbrk(text, ROOK_FILES) != NULL;
    if (may_guess && !pos->chess960 && only_fits_chess960(pos, text)) {
        pos->chess960 = true;
        error_set(message, STATUS_OK, "the castling rights fit only Chess960, and are read so");
    }
    char dropped[sizeof "KQkq" ROOK_FILES] = "";
    for (const char *letter = text; *letter; letter++) {
        int rook = claimed_rook(pos, *letter);
        if (rook == NO_SQUARE) {
            if (!strchr(dropped, *letter))
                dropped[strlen(dropped)] = *letter;
            continue;
        }
        int color = piece_color(pos->board[rook]);
        int right = castling_right(color, rook > position_king(pos, color));
        if (pos->castling >> right & 1 && position_castling_rook(pos, right) != rook)
            return error_set(message, STATUS_BAD_INPUT,
                             "castling rights '%.20s' name two rooks on one side of %s's king",
                             text, color_names[color]);
        position_allow_castling(pos, rook);
    }
    if (dropped[0])
        error_set(message, STATUS_OK, "dropped castling rights %s: the king or rook is not at home",
                  dropped);
    return STATUS_OK;
}

static status parse_en_passant(const char *text, position *pos, error_message *message) {
    if (is_dash(text))
        return STATUS_OK;
    int file = tolower((unsigned char)text[0]) - 'a';
    if (strlen(text) != 2 || file < 0 || file > 7 || text[1] < '1' || text[1] > '8')
        return error_set(message, STATUS_BAD_INPUT,
                         "the en passant field is '-' or a square, not '%.20s'", text);
    int target = square_make(file, text[1] - '1');
    int step = pawn_step(pos->side);
    if (bb_has(bb_relative_row(pos->side, 5), target) && pos->board[target] == NO_PIECE &&
        pos->board[target + step] == NO_PIECE &&
        pos->board[target - step] == piece_make(!pos->side, PAWN)) {
        pos->en_passant = (uint8_t)target;
        return STATUS_OK;
    }
    return error_prefix(message, STATUS_OK,
                        "dropped en passant square %s: no pawn has just passed it%s", text,
                        message->text[0] ? "; " : "");
}

static status parse_counter(const char *text, const char *name, int64_t *value,
                            error_message *error) {
    if (text && !is_dash(text) &&
        (!text_to_int(text, value) || *value < 0 || *value > FULLMOVE_MAX))
        return error_set(error, STATUS_BAD_INPUT, "the %s is a number from 0 to %d, not '%.20s'",
                         name, FULLMOVE_MAX, text);
    return STATUS_OK;
}

static status parse_fields(char *text, bool may_guess, position *pos, error_message *message) {
    enum { BOARD, SIDE, CASTLING, EN_PASSANT, RULE50, FULLMOVE, EXTRA, FIELDS };
    const char *fields[FIELDS];
    for (int i = 0; i < FIELDS; i++)
        fields[i] = text_next_word(&text);
    if (!fields[BOARD])
        return error_set(message, STATUS_BAD_INPUT, "it is empty");
    if (parse_board(fields[BOARD], pos, message) != STATUS_OK)
        return STATUS_BAD_INPUT;
    if (!fields[SIDE])
        return error_set(message, STATUS_BAD_INPUT, "the side to move is missing");
    if (strlen(fields[SIDE]) != 1 || !strchr("wWbB", fields[SIDE][0]))
        return error_set(message, STATUS_BAD_INPUT, "the side to move is w or b, not '%.20s'",
                         fields[SIDE]);
    pos->side = tolower((unsigned char)fields[SIDE][0]) == 'b';

    int64_t rule50 = 0;
    int64_t fullmove = 1;
    if (check_possible(pos, message) != STATUS_OK ||
        parse_castling(fields[CASTLING] ? fields[CASTLING] : "-", may_guess, pos, message) !=
            STATUS_OK ||
        parse_en_passant(fields[EN_PASSANT] ? fields[EN_PASSANT] : "-", pos, message) !=
            STATUS_OK ||
        parse_counter(fields[RULE50], "halfmove clock", &rule50, message) != STATUS_OK ||
        parse_counter(fields[FULLMOVE], "move number", &fullmove, message) != STATUS_OK)
        return STATUS_BAD_INPUT;
    if (fields[EXTRA])
        return error_set(message, STATUS_BAD_INPUT, "'%.20s' follows the last field",
                         fields[EXTRA]);
    pos->rule50 = (uint8_t)min_int((int)rule50, UINT8_MAX);
    pos->fullmove = (uint32_t)max_int((int)fullmove, 1);
    position_finish(pos);
    return STATUS_OK;
}

/* Takes off the quotes and the closing mark that come along when a FEN is copied from a text. */
static char *unwrap(char *text) {
    text += strspn(text, " \t\"'");
    for (char *end = strchr(text, '\0'); end > text && strchr(" \t\r\n\"';,.", end[-1]);)
        *--end = '\0';
    return text;
}

static status check_characters(const char *text, error_message *error) {
    for (const char *at = text; *at; at++) {
        unsigned char byte = (unsigned char)*at;
        if (byte < 0x80 && (isprint(byte) || isspace(byte)))
            continue;
        if (byte < 0x80 || !text_is_utf8(at))
            return error_set(error, STATUS_BAD_INPUT, "character %td is the byte 0x%02X",
                             at - text + 1, byte);
        int length = 1;
        while ((at[length] & 0xC0) == 0x80)
            length++;
        return error_set(error, STATUS_BAD_INPUT, "character %td is '%.*s', which is not ASCII",
                         at - text + 1, length, at);
    }
    return STATUS_OK;
}

static status parse(const char *text, bool chess960, bool may_guess, position *pos,
                    error_message *message) {
    error_message unread;
    if (!message)
        message = &unread;
    message->text[0] = '\0';
    char copy[FEN_INPUT_MAX_BYTES + 1];
    size_t length = strnlen(text, sizeof copy);
    if (length == sizeof copy)
        return error_set(message, STATUS_BAD_INPUT, "bad FEN: it is longer than %d characters",
                         FEN_INPUT_MAX_BYTES);
    memcpy(copy, text, length + 1);

    position parsed;
    position_clear(&parsed);
    parsed.chess960 = chess960;
    char *fields = unwrap(copy);
    pgn_text_tidy(fields);
    fields = unwrap(fields);
    if (check_characters(fields, message) != STATUS_OK ||
        parse_fields(fields, may_guess, &parsed, message) != STATUS_OK)
        return error_prefix(message, STATUS_BAD_INPUT, "bad FEN: ");
    *pos = parsed;
    return STATUS_OK;
}

status fen_parse(const char *text, position *pos, error_message *message) {
    return parse(text, false, true, pos, message);
}

status fen_parse_as(const char *text, bool chess960, position *pos, error_message *message) {
    return parse(text, chess960, false, pos, message);
}

static char *format_board(const position *pos, char *out) {
    for (int row = 7; row >= 0; row--) {
        for (int file = 0; file < 8; file++) {
            int piece = pos->board[square_make(file, row)];
            if (piece != NO_PIECE)
                *out++ = piece_letters[piece];
            else if (file > 0 && isdigit((unsigned char)out[-1]))
                out[-1]++;
            else
                *out++ = '1';
        }
        *out++ = row ? '/' : ' ';
    }
    return out;
}

static char castling_letter(const position *pos, int right, bool always_file) {
    int rook = position_castling_rook(pos, right);
    bool is_short = right % 2 == 0;
    if (!always_file && rook == outermost(wing_rooks(pos, right / 2, is_short), is_short))
        return castling_letters[right];
    return (char)((right / 2 == WHITE ? 'A' : 'a') + square_file(rook));
}

static void format(const position *pos, bool always_file, char text[FEN_MAX_BYTES]) {
    char *out = format_board(pos, text);
    *out++ = pos->side == WHITE ? 'w' : 'b';
    *out++ = ' ';
    for (int right = 0; right < CASTLING_RIGHTS; right++)
        if (pos->castling >> right & 1)
            *out++ = castling_letter(pos, right, always_file);
    if (!pos->castling)
        *out++ = '-';
    *out++ = ' ';
    if (pos->en_passant == NO_SQUARE) {
        *out++ = '-';
    } else {
        *out++ = (char)('a' + square_file(pos->en_passant));
        *out++ = (char)('1' + square_row(pos->en_passant));
    }
    snprintf(out, (size_t)(text + FEN_MAX_BYTES - out), " %d %u", pos->rule50, pos->fullmove);
}

void fen_format(const position *pos, char text[FEN_MAX_BYTES]) {
    format(pos, pos->chess960, text);
}

void fen_format_xfen(const position *pos, char text[FEN_MAX_BYTES]) {
    format(pos, false, text);
}

position fen_start_position(void) {
    position start;
    position_clear(&start);
    fen_parse(FEN_START, &start, NULL);
    return start;
}
