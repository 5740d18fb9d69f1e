/* The public PGN files. Games are as the data's own list counts them. Plies and final positions
 * are python-chess's; the positions are summed as the 32-bit FNV-1a of each FEN, over the good
 * games that have moves. */
#include "support/check.h"

#include <glob.h>

#include "base/util.h"
#include "chess/fen.h"
#include "chess/pgn.h"

typedef struct {
    const char *pattern;
    int games, bad_games, plies;
    uint32_t final_positions;
} corpus_totals;

static const corpus_totals corpus[] = {
    {"pgn-variants/annotated-long-comments.pgn", 1, 0, 89, 0x9DA92696},
    {"pgn-variants/chessbase-annotated.pgn", 3, 0, 274, 0xB8276BC7},
    {"pgn-variants/chessbase-empty-line.pgn", 1, 0, 134, 0x38079E44},
    {"pgn-variants/chessbase-wrapped-clock.pgn", 1, 0, 77, 0x3D80E472},
    {"pgn-variants/chesscom-review.pgn", 3, 0, 235, 0x04FE65A0},
    {"pgn-variants/cutechess-comments.pgn", 1, 0, 154, 0x629C2A90},
    /* Listed as two games: python-chess makes one of the result, which follows a blank line. */
    {"pgn-variants/en-passant-suffix.pgn", 1, 0, 164, 0xAED306E4},
    {"pgn-variants/fen-black-first.pgn", 1, 0, 4, 0xFCFBE773},
    {"pgn-variants/lichess-database.pgn", 5, 0, 391, 0x3D340373},
    {"pgn-variants/lichess-eval-clock.pgn", 1, 0, 41, 0x9522AC52},
    {"pgn-variants/lichess-no-moves.pgn", 1, 0, 0, 0x00000000},
    {"pgn-variants/lichess-study-fen.pgn", 5, 0, 33, 0xDC328EA6},
    {"pgn-variants/lichess-study-variations.pgn", 3, 0, 52, 0x00FFFC17},
    {"pgn-variants/morphy-bom.pgn", 211, 0, 13835, 0x72637B03},
    {"pgn-variants/null-move-z0.pgn", 1, 0, 84, 0x4ABC69BB},
    {"pgn-variants/uci-moves.pgn", 1, 0, 113, 0xCF9D02CF},
    {"pgn-variants/utf8-bom.pgn", 2, 0, 0, 0x00000000},
    {"games/{*,*/*}.pgn", 66444, 1, 5506245, 0x05D9391B},
    {"openings/8moves_v3.pgn", 34700, 0, 555200, 0x364FD48F},
};

static uint32_t hash_final_position(const pgn_game *game) {
    position pos = game->start;
    for (int i = 0; i < game->ply_count; i++)
        pgn_advance(&pos, game->plies[i].move);
    char fen[FEN_MAX_BYTES];
    fen_format(&pos, fen);
    uint32_t hash = 0x811C9DC5;
    for (const char *c = fen; *c; c++)
        hash = (hash ^ (uint8_t)*c) * 0x01000193;
    return hash;
}

static void add_file(const char *path, corpus_totals *totals) {
    pgn_reader *reader = NULL;
    assert_int_equal(pgn_reader_open(path, &reader, NULL), STATUS_OK);
    pgn_game game;
    for (status result; (result = pgn_read(reader, &game, NULL)) != STATUS_END; totals->games++) {
        totals->bad_games += result != STATUS_OK;
        if (result == STATUS_OK && game.ply_count > 0) {
            totals->plies += game.ply_count;
            totals->final_positions += hash_final_position(&game);
        }
    }
    pgn_reader_close(reader);
}

static void every_file_gives_its_games_plies_and_final_positions(void **state) {
    (void)state;
    char folder[TEST_PATH_BYTES];
    test_data_path(".", folder);
    for (int i = 0; i < COUNT_OF(corpus); i++) {
        const corpus_totals *expected = &corpus[i];
        char pattern[2 * TEST_PATH_BYTES];
        snprintf(pattern, sizeof pattern, "%s/%s", folder, expected->pattern);
        glob_t files;
        assert_int_equal(glob(pattern, GLOB_BRACE, NULL, &files), 0);
        corpus_totals found = {0};
        for (size_t file = 0; file < files.gl_pathc; file++)
            add_file(files.gl_pathv[file], &found);
        globfree(&files);
        if (found.games != expected->games || found.bad_games != expected->bad_games ||
            found.plies != expected->plies || found.final_positions != expected->final_positions)
            fail_msg("%s: %d games, %d bad, %d plies, final positions 0x%08X", expected->pattern,
                     found.games, found.bad_games, found.plies, found.final_positions);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_file_gives_its_games_plies_and_final_positions),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
