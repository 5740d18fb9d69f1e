#include "cli/terminal_board.h"

#include <langinfo.h>
#include <locale.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

static bool can_paint(void) {
    const char *terminal = getenv("TERM");
    if (!isatty(STDOUT_FILENO) || getenv("NO_COLOR") || !terminal || strcmp(terminal, "dumb") == 0)
        return false;
    locale_t users = newlocale(LC_CTYPE_MASK, "", NULL);
    bool has_utf8 = users && strcmp(nl_langinfo_l(CODESET, users), "UTF-8") == 0;
    if (users)
        freelocale(users);
    return has_utf8;
}

static void paint_square(int square, int piece, bool is_marked) {
    /* The selector after the pawn keeps it from being drawn as an emoji. */
    static const char *const figures[] = {"\u265F\uFE0E", "\u265E", "\u265D", "\u265C",
                                          "\u265B",       "\u265A", " "};
    static const int grounds[2][2] = {{67, 110}, {136, 179}}; /* of the 256 colours */
    static const int inks[COLORS] = {231, 16};
    bool is_light = (square_file(square) + square_row(square)) % 2;
    printf("\033[48;5;%d;38;5;%dm %s \033[0m", grounds[is_marked][is_light],
           inks[piece_color(piece)], figures[piece_type(piece)]);
}

void terminal_board_draw(const position *pos, chess_move last_move, int bottom,
                         const char *const captions[COLORS]) {
    bool paints = can_paint();
    int turn = bottom == WHITE ? 0 : 7;
    putchar('\n');
    for (int row = 7; row >= 0; row--) {
        printf("  %d ", (row ^ turn) + 1);
        for (int column = 0; column < 8; column++) {
            int square = square_make(column ^ turn, row ^ turn);
            if (paints)
                paint_square(square, pos->board[square],
                             last_move &&
                                 (square == move_from(last_move) || square == move_to(last_move)));
            else
                printf(" %c ", "PpNnBbRrQqKk."[pos->board[square]]);
        }
        if (row == 0 || row == 7)
            printf("   %s", captions[row ? !bottom : bottom]);
        putchar('\n');
    }
    fputs("    ", stdout);
    for (int column = 0; column < 8; column++)
        printf(" %c ", 'a' + (column ^ turn));
    puts("\n");
}
