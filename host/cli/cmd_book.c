/* zaffre book: builds, grows, shows and checks opening books. */
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

#include "base/clock.h"
#include "base/util.h"
#include "chess/fen.h"
#include "chess/notation.h"
#include "cli/command.h"
#include "cli/engine_flags.h"
#include "cli/search_output.h"
#include "tune/book_work.h"

enum { SKIPS_SHOWN = 20 };

#define JSON_FLAG(target)                                                                          \
    { "--json", NULL, "end with one line of JSON", .on = &(target) }
#define OUTPUT_FLAGS(target)                                                                       \
    {"-o", "BOOK", "the book to write", .text = &(target)}, {                                      \
        "--output", "BOOK", "the same", .text = &(target)                                          \
    }

typedef struct {
    book_builder builder;
    book_grower *grower; /* or NULL */
    int64_t games, lines, skipped, start_ns;
} building;

static void take_line(void *context, const pgn_game *line) {
    building *work = context;
    work->lines++;
    if (work->grower)
        book_grower_add_line(work->grower, line);
    else
        book_builder_add_line(&work->builder, line);
}

/* A bad game is left out, but a bad line is a slip of the author's, who will want to mend it. */
static status read_file(building *work, const char *path, bool has_lines, error_message *error) {
    pgn_reader *reader;
    status result = pgn_reader_open(path, &reader, error);
    if (result != STATUS_OK)
        return result;
    if (has_lines)
        pgn_reader_follow_variations(reader, take_line, work);
    for (pgn_game game; (result = pgn_read(reader, &game, error)) != STATUS_END;) {
        if (has_lines && result != STATUS_OK)
            break;
        if (has_lines)
            take_line(work, &game);
        else if (result == STATUS_OK && book_builder_add_game(&work->builder, &game))
            work->games++;
        else if (work->skipped++ < SKIPS_SHOWN) {
            if (result == STATUS_OK)
                error_set(error, STATUS_OK, "%s:%ld: the game has no result", path, game.line);
            cli_note(error);
        }
    }
    pgn_reader_close(reader);
    return result == STATUS_END ? STATUS_OK : result;
}

static int finish(building *work, status result, const char *path, bool as_json,
                  error_message *error) {
    book_size size = {0};
    if (result == STATUS_OK)
        result = book_builder_save(&work->builder, path, &size, error);
    book_builder_free(&work->builder);
    if (result != STATUS_OK)
        return cli_fail(result, error);
    double seconds = clock_seconds_since(clock_real(), work->start_ns);
    printf("%s has %" PRId64 " moves in %" PRId64 " positions, from %" PRId64 " games and %" PRId64
           " lines, in %.1f s. %" PRId64 " games were skipped.\n",
           path, size.moves, size.positions, work->games, work->lines, seconds, work->skipped);
    if (as_json) {
        json_writer json = json_begin(stdout);
        json_put_int(&json, "games", work->games);
        json_put_int(&json, "lines", work->lines);
        json_put_int(&json, "skipped", work->skipped);
        json_put_int(&json, "positions", size.positions);
        json_put_int(&json, "moves", size.moves);
        json_put_int(&json, "opponent_games", work->builder.rival_games);
        json_put_real(&json, "seconds", seconds);
        json_end(&json);
    }
    return EXIT_DONE;
}

static int run_build(int argc, char **argv) {
    building work = {.start_ns = clock_now_ns(clock_real())};
    flag_list files = {0};
    flag_list line_files = {0};
    const char *path = NULL;
    int64_t plies = 30;
    int64_t min_games = 2;
    bool as_json = false;
    const flag flags[] = {
        OUTPUT_FLAGS(path),
        {"--lines", "FILE.pgn",
         "hand-written lines and variations, whose ! and ? overrule the games",
         .list = &line_files},
        {"--against", "NAME", "favour the lines in which this player scores badly",
         .text = &work.builder.against},
        {"--plies", "N", "of each game (default 30)", .integer = &plies, .min = 1,
         .max = BOOK_PLIES_MAX},
        {"--min-games", "N", "that a move needs (default 2)", .integer = &min_games, .min = 1,
         .max = INT32_MAX},
        JSON_FLAG(as_json),
        {0},
    };
    const flag_syntax syntax = {
        "book build FILE.pgn... -o BOOK [options]",
        "Makes a Polyglot book, and weighs its moves by results and ratings.", flags, NULL, &files};
    int exit_status;
    if (!flags_parse(&syntax, argc, argv, &exit_status))
        return exit_status;
    if (!path || files.count + line_files.count == 0)
        return cli_bad_input("give some PGN files, and -o BOOK");
    work.builder.max_plies = (int)plies;
    work.builder.min_games = (int)min_games;
    error_message error;
    status result = book_check_output(path, &error);
    for (int i = 0; i < line_files.count && result == STATUS_OK; i++)
        result = read_file(&work, line_files.items[i], true, &error);
    for (int i = 0; i < files.count && result == STATUS_OK; i++)
        result = read_file(&work, files.items[i], false, &error);
    if (result == STATUS_OK && work.builder.against && work.builder.rival_games == 0)
        result = error_set(&error, STATUS_BAD_INPUT,
                           "no player's name in these games has '%s' in it", work.builder.against);
    return finish(&work, result, path, as_json, &error);
}

static int run_grow(int argc, char **argv) {
    building work = {.start_ns = clock_now_ns(clock_real())};
    flag_list files = {0};
    const char *path = NULL;
    int64_t positions = 4200;
    limit_flags given = {0};
    bool as_json = false;
    engine_flags shared;
    const flag flags[] = {
        OUTPUT_FLAGS(path),
        {"--positions", "N", "to search (default 4200)", .integer = &positions, .min = 1,
         .max = 200000},
        LIMIT_FLAGS(given),
        JSON_FLAG(as_json),
        {0},
    };
    const flag_syntax syntax = {
        "book grow LINES.pgn... -o BOOK [options]",
        "Grows a book outwards from main lines, by searching each position for its three "
        "best moves; by default to depth 10.",
        flags, engine_flags_start(&shared), &files};
    int exit_status;
    if (!flags_parse(&syntax, argc, argv, &exit_status))
        return exit_status;
    if (!path)
        return cli_bad_input("give -o BOOK");
    engine *player = engine_flags_open(&shared, &exit_status);
    if (!player)
        return exit_status;
    error_message error = {"out of memory"};
    work.grower = book_grower_create(&work.builder);
    status result = work.grower ? book_check_output(path, &error) : STATUS_FAILED;
    for (int i = 0; i < files.count && result == STATUS_OK; i++)
        result = read_file(&work, files.items[i], true, &error);
    search_limits limits = limit_flags_read(given, (limit_flags){.depth = 10});
    if (result == STATUS_OK)
        result = book_grower_run(work.grower, player, &limits, positions, &error);
    book_grower_destroy(work.grower);
    engine_close(player);
    return finish(&work, result, path, as_json, &error);
}

static void print_moves(const position *pos, const book_move *moves, int count, bool as_json) {
    char text[MOVE_TEXT_BYTES];
    double total = 0;
    for (int i = 0; i < count; i++)
        total += moves[i].weight;
    for (int i = 0; i < count; i++)
        printf("%-8s %6d %5.1f%%\n", notation_san(pos, moves[i].move, text), moves[i].weight,
               total ? 100 * moves[i].weight / total : 0);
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
        json_close_object(&json);
    }
    json_close_array(&json);
    json_end(&json);
}

static status open_operand(const flag_list *operands, book **opened, error_message *error) {
    if (operands->count > 1)
        return error_set(error, STATUS_BAD_INPUT, "give one book, or none for the built-in one");
    return book_open(operands->count ? operands->items[0] : NULL, opened, error);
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
    const flag_syntax syntax = {"book show [BOOK] [options]",
                                "Lists a position's moves, in a Polyglot book or the built-in one.",
                                flags, NULL, &operands};
    int exit_status;
    game_state game;
    if (!flags_parse(&syntax, argc, argv, &exit_status))
        return exit_status;
    if (!cli_read_game(fen, line, &game))
        return EXIT_BAD_INPUT;
    book *shown = NULL;
    error_message error;
    status result = open_operand(&operands, &shown, &error);
    if (result != STATUS_OK)
        return cli_fail(result, &error);
    book_move moves[MOVES_MAX];
    print_moves(&game.pos, moves, book_moves(shown, &game.pos, game.last_move, moves), as_json);
    book_close(shown);
    return EXIT_DONE;
}

typedef struct {
    int64_t margin_cp, exits, flagged;
} findings;

static void judge_exit(void *context, const book_line *line, int score) {
    findings *found = context;
    found->exits++;
    if (abs(score) <= found->margin_cp)
        return;
    found->flagged++;
    variation pv = {line->length, {0}};
    memcpy(pv.moves, line->moves, sizeof line->moves);
    position start = fen_start_position();
    char text[SCORE_TEXT_BYTES];
    printf("bad for %s (%s): ", (score < 0) == line->length % 2 ? "White" : "Black",
           output_score(-abs(score), text));
    output_variation(&start, &pv, line->length);
    putchar('\n');
}

static int run_check(int argc, char **argv) {
    flag_list operands = {0};
    findings found = {.margin_cp = 150};
    limit_flags given = {0};
    bool as_json = false;
    engine_flags shared;
    const flag flags[] = {
        {"--margin", "CP", "flag an exit that is worse than this for a side (default 150)",
         .integer = &found.margin_cp, .max = SCORE_EVAL_MAX},
        LIMIT_FLAGS(given),
        JSON_FLAG(as_json),
        {0},
    };
    const flag_syntax syntax = {
        "book check [BOOK] [options]",
        "Searches each position in which the book leaves the engine on its own, by default "
        "to depth 10, and lists the lopsided ones. Exits with 1 if there are any.",
        flags, engine_flags_start(&shared), &operands};
    int exit_status;
    if (!flags_parse(&syntax, argc, argv, &exit_status))
        return exit_status;
    engine *player = engine_flags_open(&shared, &exit_status);
    if (!player)
        return exit_status;
    book *checked = NULL;
    error_message error;
    search_limits limits = limit_flags_read(given, (limit_flags){.depth = 10});
    status result = open_operand(&operands, &checked, &error);
    if (result == STATUS_OK)
        result = book_search_exits(checked, player, &limits, judge_exit, &found, &error);
    book_close(checked);
    engine_close(player);
    if (result != STATUS_OK)
        return cli_fail(result, &error);
    printf("%" PRId64 " of %" PRId64 " exits are flagged.\n", found.flagged, found.exits);
    if (as_json) {
        json_writer json = json_begin(stdout);
        json_put_int(&json, "positions", found.exits);
        json_put_int(&json, "flagged", found.flagged);
        json_end(&json);
    }
    return found.flagged ? EXIT_CHECK_FAILED : EXIT_DONE;
}

static int run(int argc, char **argv) {
    static const cli_command actions[] = {
        {"build", "make a book from games and hand-written lines", run_build},
        {"grow", "make a book by searching outwards from main lines", run_grow},
        {"show", "list a position's moves", run_show},
        {"check", "search where a book ends, and flag the bad exits", run_check},
    };
    return cli_run_subcommand("book", "action", actions, COUNT_OF(actions), argc, argv);
}

const cli_command cmd_book = {"book", "build, show and check opening books", run};
