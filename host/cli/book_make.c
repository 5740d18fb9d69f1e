/* zaffre book build, and zaffre book grow. */
#include <inttypes.h>

#include "base/json.h"
#include "base/text.h"
#include "cli/book_actions.h"
#include "cli/command.h"
#include "cli/engine_flags.h"

enum { SKIPS_SHOWN = 20 };

#define OUTPUT_FLAG(name, help, target)                                                            \
    { name, "BOOK", help, .text = &(target), .is_output = true }
#define COLOR_FLAG(target)                                                                         \
    { "--color", "SIDE", "keep only the moves of white or of black", .text = &(target) }

typedef struct {
    book_builder builder;
    book_grower *grower; /* or NULL */
    int64_t games, lines, skipped, repeated;
    output_claim claim;
    progress_bar bar;
} building;

static void take_line(void *context, const pgn_game *line) {
    building *work = context;
    work->lines++;
    if (work->grower)
        book_grower_add_line(work->grower, line);
    else
        book_builder_add_line(&work->builder, line);
}

static void skip_game(building *work, const error_message *reason) {
    progress_clear(&work->bar);
    if (work->skipped++ < SKIPS_SHOWN)
        cli_note(reason);
}

static void take_game(building *work, const char *path, const pgn_game *game) {
    book_game_fate fate = book_builder_add_game(&work->builder, game);
    work->games += fate == BOOK_GAME_TAKEN;
    work->repeated += fate == BOOK_GAME_REPEATED;
    progress_show(&work->bar, work->games, 0, NULL);
    if (fate == BOOK_GAME_UNFINISHED) {
        error_message reason;
        error_set(&reason, STATUS_OK, "%s:%ld: the game has no result", path, game->line);
        skip_game(work, &reason);
    }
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
        else if (result == STATUS_OK)
            take_game(work, path, &game);
        else
            skip_game(work, error);
    }
    pgn_reader_close(reader);
    return result == STATUS_END ? STATUS_OK : result;
}

static void print_summary(const building *work, const char *path, book_size size) {
    const key_map *map = &work->builder.games.spellings;
    const book_spelling *spellings = map->records;
    for (size_t i = 0; i < map->count; i++)
        if (spellings[i].is_opponent)
            printf("Against %s: %" PRId64 " game%s\n", spellings[i].text, spellings[i].games,
                   spellings[i].games == 1 ? "" : "s");
    printf("%s has %" PRId64 " moves in %" PRId64 " positions, from %" PRId64 " games and %" PRId64
           " lines, in %.1f s. %" PRId64 " games were skipped, and %" PRId64 " were repeats.\n",
           path, size.moves, size.positions, work->games, work->lines, progress_seconds(&work->bar),
           work->skipped, work->repeated);
}

static void print_json(const building *work, book_size size) {
    json_writer json = json_begin(stdout);
    json_put_int(&json, "games", work->games);
    json_put_int(&json, "lines", work->lines);
    json_put_int(&json, "skipped", work->skipped);
    json_put_int(&json, "repeated", work->repeated);
    json_put_int(&json, "positions", size.positions);
    json_put_int(&json, "moves", size.moves);
    json_put_int(&json, "opponent_games", work->builder.opponent_games);
    const key_map *map = &work->builder.games.spellings;
    const book_spelling *spellings = map->records;
    json_open_object(&json, "opponents");
    for (size_t i = 0; i < map->count; i++)
        if (spellings[i].is_opponent)
            json_put_int(&json, spellings[i].text, spellings[i].games);
    json_close_object(&json);
    json_put_real(&json, "seconds", progress_seconds(&work->bar));
    json_end(&json);
}

static int finish(building *work, status result, const char *path, bool as_json,
                  error_message *error) {
    book_size size = {0};
    if (result == STATUS_OK)
        result = book_builder_save(&work->builder, path, &size, error);
    progress_clear(&work->bar);
    if (result == STATUS_OK)
        print_summary(work, path, size);
    if (result == STATUS_OK && as_json)
        print_json(work, size);
    book_builder_free(&work->builder);
    output_claim_release(&work->claim);
    return result == STATUS_OK ? EXIT_DONE : cli_fail(result, error);
}

static status choose_color(const char *name, book_builder *builder, error_message *error) {
    static const char *const names[COLORS] = {"white", "black"};
    int color = name ? text_index_of(name, names, COLORS) : COLORS;
    if (name && color == COLORS)
        return error_set(error, STATUS_BAD_INPUT, "--color is white or black, not '%s'", name);
    if (name)
        builder->leaves_out[!color] = true;
    return STATUS_OK;
}

int book_build_run(int argc, char **argv) {
    building work = {.bar = progress_start("games")};
    flag_list opponents = {0};
    const char *color = NULL;
    flag_list files = {0};
    flag_list line_files = {0};
    const char *path = NULL;
    int64_t plies = 30;
    int64_t min_games = 2;
    bool as_json = false;
    const flag flags[] = {
        OUTPUT_FLAG("-o", "the book to write", path),
        OUTPUT_FLAG("--output", "the same", path),
        {"--lines", "FILE.pgn",
         "hand-written lines and variations, whose ! and ? overrule the games",
         .list = &line_files},
        {"--against", "NAME", "favour the lines in which this player scores badly; may be repeated",
         .list = &opponents},
        COLOR_FLAG(color),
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
    work.builder.games =
        (book_games){.opponents = opponents.items, .opponent_count = opponents.count};
    error_message error;
    status result = choose_color(color, &work.builder, &error);
    if (result == STATUS_OK)
        result = book_claim_output(&work.claim, path, &error);
    for (int i = 0; i < line_files.count && result == STATUS_OK; i++)
        result = read_file(&work, line_files.items[i], true, &error);
    for (int i = 0; i < files.count && result == STATUS_OK; i++)
        result = read_file(&work, files.items[i], false, &error);
    return finish(&work, result, path, as_json, &error);
}

int book_grow_run(int argc, char **argv) {
    building work = {.bar = progress_start("positions")};
    const char *color = NULL;
    flag_list files = {0};
    const char *path = NULL;
    int64_t positions = 4200;
    limit_flags given = {0};
    bool as_json = false;
    engine_flags shared;
    const flag flags[] = {
        OUTPUT_FLAG("-o", "the book to write", path),
        OUTPUT_FLAG("--output", "the same", path),
        {"--positions", "N", "to search (default 4200)", .integer = &positions, .min = 1,
         .max = 200000},
        COLOR_FLAG(color),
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
    status result = work.grower ? choose_color(color, &work.builder, &error) : STATUS_FAILED;
    if (result == STATUS_OK)
        result = book_claim_output(&work.claim, path, &error);
    for (int i = 0; i < files.count && result == STATUS_OK; i++)
        result = read_file(&work, files.items[i], true, &error);
    search_limits limits = limit_flags_read(given, (limit_flags){.depth = 10});
    if (result == STATUS_OK)
        result = book_grower_run(work.grower, player, &limits, positions,
                                 book_progress_on(&work.bar), &error);
    book_grower_destroy(work.grower);
    engine_close(player);
    return finish(&work, result, path, as_json, &error);
}
