/* zaffre book: builds, grows, shows and checks opening books. */
#include <string.h>

#include "base/json.h"
#include "base/util.h"
#include "chess/notation.h"
#include "cli/book_actions.h"
#include "cli/command.h"

status book_open_operand(const flag_list *operands, book **opened, error_message *error) {
    if (operands->count > 1)
        return error_set(error, STATUS_BAD_INPUT, "give one book, or none for the built-in one");
    bool is_built_in = operands->count == 0 || strcmp(operands->items[0], "default") == 0;
    return book_open(is_built_in ? NULL : operands->items[0], opened, error);
}

status book_claim_output(output_claim *claim, const char *path, error_message *error) {
    status result = output_claim_take(claim, path, error);
    return result == STATUS_OK ? book_check_output(path, error) : result;
}

static void show_progress(void *bar, int64_t done, int64_t total) {
    progress_show(bar, done, total, NULL);
}

book_progress book_progress_on(progress_bar *bar) {
    return (book_progress){bar, show_progress};
}

static void print_moves(const position *pos, const book_move *moves, int count, bool as_json) {
    char text[MOVE_TEXT_BYTES];
    double total = 0;
    for (int i = 0; i < count; i++)
        total += moves[i].weight;
    for (int i = 0; i < count; i++) {
        printf("%-8s %6d %5.1f%%", notation_san(pos, moves[i].move, text), moves[i].weight,
               total ? 100 * moves[i].weight / total : 0);
        if (moves[i].games)
            printf(" %8d game%s", moves[i].games, moves[i].games == 1 ? "" : "s");
        putchar('\n');
    }
    if (count == 0)
        puts("The book has no move here.");
    if (!as_json)
        return;
    json_writer json = json_begin(stdout);
    json_open_array(&json, "moves");
    for (int i = 0; i < count; i++) {
        json_open_object(&json, NULL);
        json_put_string(&json, "move", notation_uci(moves[i].move, text));
        json_put_string(&json, "san", notation_san(pos, moves[i].move, text));
        json_put_int(&json, "weight", moves[i].weight);
        json_put_value(&json, "games", moves[i].games ? json_integer(moves[i].games) : NULL);
        json_close_object(&json);
    }
    json_close_array(&json);
    json_end(&json);
}

static int run_show(int argc, char **argv) {
    flag_list operands = {0};
    const char *fen = NULL;
    const char *line = "";
    bool as_json = false;
    const flag flags[] = {
        {"--fen", "FEN", "the position (default: the start)", .text = &fen},
        {"--moves", "MOVES", "play these first, such as '1.e4 c6'", .text = &line},
        JSON_FLAG(as_json),
        {0},
    };
    const flag_syntax syntax = {
        "book show [BOOK] [options]",
        "Lists a position's moves, in a Polyglot book or the built-in one: default.", flags, NULL,
        &operands};
    int exit_status;
    game_state game;
    if (!flags_parse(&syntax, argc, argv, &exit_status))
        return exit_status;
    if (!cli_read_game(fen, line, &game))
        return EXIT_BAD_INPUT;
    book *shown = NULL;
    error_message error;
    status result = book_open_operand(&operands, &shown, &error);
    if (result != STATUS_OK)
        return cli_fail(result, &error);
    book_move moves[MOVES_MAX];
    print_moves(&game.pos, moves, book_moves(shown, &game.pos, game.last_move, moves), as_json);
    book_close(shown);
    return EXIT_DONE;
}

static int run(int argc, char **argv) {
    static const cli_command actions[] = {
        {"build", "make a book from games and hand-written lines", book_build_run},
        {"grow", "make a book by searching outwards from main lines", book_grow_run},
        {"show", "list a position's moves", run_show},
        {"check", "search where a book ends, and flag the bad exits", book_check_run},
    };
    return cli_run_subcommand("book", "action", actions, COUNT_OF(actions), argc, argv);
}

const cli_command cmd_book = {"book", "build, show and check opening books", run};
