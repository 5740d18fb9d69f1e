#include "support/check.h"

#include <stdlib.h>
#include <string.h>

#include "base/util.h"
#include "chess/movegen.h"
#include "chess/notation.h"
#include "chess/pgn.h"

typedef void game_printer(FILE *stream, const pgn_game *game);

/* All but the tags, such as "e4 $1 {good} e5 1-0;". */
static void print_outline(FILE *stream, const pgn_game *game) {
    position pos = game->start;
    if (game->comment)
        fprintf(stream, "{%s} ", game->comment);
    for (int i = 0; i < game->ply_count; i++) {
        const pgn_ply *ply = &game->plies[i];
        char san[MOVE_TEXT_BYTES];
        assert_true(ply->move == MOVE_NONE || movegen_is_legal(&pos, ply->move));
        fprintf(stream, "%s ", ply->move ? notation_san(&pos, ply->move, san) : "--");
        for (int n = 0; n < PGN_MAX_NAGS && ply->nags[n]; n++)
            fprintf(stream, "$%d ", ply->nags[n]);
        if (ply->comment)
            fprintf(stream, "{%s} ", ply->comment);
        pgn_advance(&pos, ply->move);
    }
    fprintf(stream, "%s;", pgn_result_text(game->result));
}

static void print_white(FILE *stream, const pgn_game *game) {
    fputs(pgn_find_tag(game, "White"), stream);
}

/* Prints each game of `text`, and a bad one as "<LINE: cause>". The caller frees the result. */
static char *read_all(const char *text, game_printer *print) {
    char path[TEST_PATH_BYTES];
    test_write_file(text, strlen(text), path);
    pgn_reader *reader = NULL;
    assert_int_equal(pgn_reader_open(path, &reader, NULL), STATUS_OK);
    char *printed = NULL;
    size_t length = 0;
    FILE *stream = open_memstream(&printed, &length);
    pgn_game game;
    error_message error;
    for (status result; (result = pgn_read(reader, &game, &error)) != STATUS_END;) {
        if (result == STATUS_OK) {
            print(stream, &game);
        } else {
            assert_memory_equal(error.text, path, strlen(path));
            fprintf(stream, "<%s>", error.text + strlen(path) + 1);
        }
    }
    fclose(stream);
    pgn_reader_close(reader);
    remove(path);
    return printed;
}

static void expect(const char *text, game_printer *print, const char *expected) {
    char *printed = read_all(text, print);
    assert_string_equal(printed, expected);
    free(printed);
}

static void movetext_is_read_as_people_write_it(void **state) {
    (void)state;
    static const char *const cases[][2] = {
        {"1. d4, d5, 2. c4,e6,3.Nc3 {a, b}, 1 - 0", "d4 d5 c4 e6 Nc3 {a, b} 1-0;"},
        {"1) e2 - e4 d7- d5 2) e x d5 ½ – ½", "e4 d5 exd5 1/2-1/2;"},
        {"1. e4 e5 2. Nf3 Nf6 3. Be2 Be7 4. O - O 0 - 0 0 : 1",
         "e4 e5 Nf3 Nf6 Be2 Be7 O-O O-O 0-1;"},
        {"1. e4 0,5-0,5\n1. d4 1 -0\n1. c4 0-1.", "e4 1/2-1/2;d4 1-0;c4 0-1;"},
        {"[FEN \"8/PPP5/8/7k/8/8/pp5K/8 b - - - -\"] a1(Q) a8=(R) b1 = N b8 B Kh4 c8(q)! *",
         "a1=Q a8=R b1=N b8=B Kh4 c8=Q $1 *;"},
        {"[WhiteElo 2100]\n[Result 1-0]\n[Black 'B']\n1. e4 -+ e5 +- 2. d4",
         "e4 $19 e5 $18 d4 1-0;"},
        {"1.e4 e5 2 Nf3 2...Nc6 3.Bb5+ 3. ... Nf6 4.0-0 1-0", "e4 e5 Nf3 Nc6 Bb5 Nf6 O-O 1-0;"},
        {"e2e4 e7e5 g1f3", "e4 e5 Nf3 *;"},
        {"1. e4!? $14 e5?? +- 2. d4$1 d5= *", "e4 $5 $14 e5 $4 $18 d4 $1 d5 *;"},
        {"1. e4 (1. d4 {)} (1. c4 1-0) d5; )\n)e5 *", "e4 e5 *;"},
        {"[A \"\"]\n{a} 1. e4 {b\n\n% [%clk 1] (} (1. d4 {x}) { c }; d\n%e\ne5 *",
         "{a} e4 {b % [%clk 1] ( c d} e5 *;"},
        {"1. e4 a6 2. e5 d5 3. exd6 e.p. -- 4. d4 Z0 *", "e4 a6 e5 d5 exd6 -- d4 -- *;"},
        {"1.\u00A0♘f3 1…♞f6 ± ½–½", "Nf3 Nf6 $16 1/2-1/2;"},
        {"[Result \"½ - ½\"]\r\n\r\n1. e4 {caf\xE9}\r\n\x1A", "e4 {café} 1/2-1/2;"},
        {"[FEN \"4k3/8/8/8/8/8/p7/4K3 b - - 0 9\"]\n9... a1=Q 0-1", "a1=Q+ 0-1;"},
    };
    for (int i = 0; i < COUNT_OF(cases); i++)
        expect(cases[i][0], print_outline, cases[i][1]);
}

static void games_are_told_from_each_other_and_from_prose(void **state) {
    (void)state;
    static const char *const cases[][2] = {
        {"", ""},
        {"My games (2024)\n1. Introduction\n[draft]\n{\n\n[Event \"\"]\n1. e4 *\nThe end", "e4 *;"},
        {"[Event \"a\"] 1. e4 1-0 [Event \"b\"] 1. d4 0-1 {after}", "e4 1-0;d4 0-1;"},
        {"[Event \"a\"]\n1. e4\n[Event \"b\"]\n1. d4", "e4 *;d4 *;"},
        {"[Event \"a\"]\n[Event \"b\"]\n\n[Site \"c\"]\n1. d4", "*;d4 *;"},
        {"\uFEFF[Event \"a\"]\n1. e4 *\n\uFEFF[Event \"b\"]\n1. d4 *", "e4 *;d4 *;"},
        {"1. e4 e5\n1. d4\n1. ... d5\n\n1. c4", "e4 e5 *;d4 d5 *;c4 *;"},
    };
    for (int i = 0; i < COUNT_OF(cases); i++)
        expect(cases[i][0], print_outline, cases[i][1]);
}

static void tag_values_lose_their_escapes(void **state) {
    (void)state;
    expect("[White \"a \\\"b\\\"] \\\\\"]", print_white, "a \"b\"] \\");
    expect("[ white  \"\"Deep\" Blue\" ]", print_white, "\"Deep\" Blue");
    expect("[White \"C:\\games\\\"]", print_white, "C:\\games\\");
    expect("[White \x93R\xE9ti\x94]", print_white, "Réti");
}

static void expect_bad_game(const char *bad_game, const char *cause) {
    char *text = NULL;
    assert_true(asprintf(&text, "1. c4 *\n[Event \"a\"]\n%s\n[Event \"b\"]\n1. d4 *", bad_game) >
                0);
    char *printed = read_all(text, print_outline);
    assert_memory_equal(printed, "c4 *;<", 6);
    test_assert_contains(printed, cause);
    assert_string_equal(strchr(printed, '>'), ">d4 *;");
    free(printed);
    free(text);
}

static void a_bad_game_is_named_and_the_rest_kept(void **state) {
    (void)state;
    expect_bad_game("1. e4\ne4 2. Nf3 1-0", "<4: Black's move 1: ");
    expect_bad_game("1. e4 {open\nstill", "<3: the comment that starts here");
    expect_bad_game("1. e4 (1. d4\nd5 1-0", "<3: the variation that starts here");
    expect_bad_game("1. e4 ) e5", "<3: \")\" closes no variation");
    expect_bad_game("[White \"open]\n[Black \"b\"]\n1. e4 *", "<3: a tag should read");
    expect_bad_game("[FEN \"8/8/8/8/8/8/8/8 w - -\"]\n1. e4 *", "<3: in the FEN tag");
    expect_bad_game("[Variant \"Atomic\"]\n1. e4 *", "<3: the variant is \"Atomic\"");
    expect_bad_game("1. e4 f5 2. Qh5+ -- *", "<3: a null move");
}

static void expect_limit(const char *head, const char *part, int repeats, const char *cause) {
    char *text = malloc(strlen(head) + strlen(part) * (size_t)repeats + 1);
    char *end = stpcpy(text, head);
    for (int i = 0; i < repeats; i++)
        end = stpcpy(end, part);
    expect_bad_game(text, cause);
    free(text);
}

static void a_game_past_a_limit_is_refused(void **state) {
    (void)state;
    expect_limit("1. e4", "(", PGN_MAX_NESTING + 1, "nest over");
    expect_limit("", "Nf3 Nf6 Ng1 Ng8\n", PGN_MAX_PLIES / 4 + 1, "plies");
    expect_limit("", "[Tag \"\"]\n", PGN_MAX_TAGS, "tags");
    expect_limit("1. e4", "{fifteen letters}\n", PGN_MAX_TEXT_BYTES / 16, "MiB");
}

static void written_text_cannot_leave_its_tag_or_comment(void **state) {
    (void)state;
    pgn_game game = {.start = test_position("4k3/8/8/8/8/8/8/R3K3 b - - 0 7"), .result = PGN_DRAW};
    game.tags = (pgn_tag[]){{"Extra", "x"}, {"White", "a\"]\n\\"}, {"Result", "1-0"}};
    game.tag_count = 3;
    game.plies = &(pgn_ply){test_move(&game.start, "Kd7"), {NAG_DUBIOUS}, " } 1-0\n", NULL};
    game.ply_count = 1;
    char text[512] = "";
    FILE *stream = fmemopen(text, sizeof text, "w");
    pgn_write(stream, &game);
    fclose(stream);
    assert_string_equal(text, "[Event \"?\"]\n[Site \"?\"]\n[Date \"????.??.??\"]\n[Round \"?\"]\n"
                              "[White \"a\\\"] \\\\\"]\n[Black \"?\"]\n[Result \"1/2-1/2\"]\n"
                              "[SetUp \"1\"]\n[FEN \"4k3/8/8/8/8/8/8/R3K3 b - - 0 7\"]\n"
                              "[Extra \"x\"]\n\n7... Kd7 $6 {) 1-0} 1/2-1/2\n\n");
}

static void write_random_game(rng *random, FILE *pgn, FILE *outline) {
    static const char *const comments[] = {NULL, NULL, "é ( ; {", "a [Event \"b\"] % 1-0"};
    pgn_ply plies[120];
    game_state played = test_random_game(random, rng_below(random, 2) * 30);
    pgn_game game = {.start = played.pos, .result = rng_below(random, 4), .plies = plies};
    for (chess_move move;
         game.ply_count < COUNT_OF(plies) && (move = game_play_random(&played, random));) {
        plies[game.ply_count++] =
            (pgn_ply){move, {(uint8_t)rng_below(random, 3)}, comments[rng_below(random, 4)], NULL};
    }
    pgn_write(pgn, &game);
    print_outline(outline, &game);
}

static void random_games_come_back_and_damage_stays_local(void **state) {
    (void)state;
    static const char noise[] = "{}()[]\";%$.!?\\\n 019aNO-\xE2\xC2\xFF";
    for (uint64_t seed = 0; seed < 300; seed++) {
        rng random = {seed};
        char *text = NULL, *outline = NULL;
        size_t text_length = 0, outline_length = 0;
        FILE *pgn = open_memstream(&text, &text_length);
        FILE *expected = open_memstream(&outline, &outline_length);
        write_random_game(&random, pgn, expected);
        int first_game_bytes = (int)ftell(pgn);
        long second_outline = ftell(expected);
        write_random_game(&random, pgn, expected);
        fclose(pgn);
        fclose(expected);
        expect(text, print_outline, outline);

        for (int i = 0; i < 8; i++)
            text[rng_below(&random, first_game_bytes - 2)] =
                noise[rng_below(&random, sizeof noise - 1)];
        char *printed = read_all(text, print_outline);
        test_assert_contains(printed, outline + second_outline);
        free(printed);
        free(text);
        free(outline);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(movetext_is_read_as_people_write_it),
        cmocka_unit_test(games_are_told_from_each_other_and_from_prose),
        cmocka_unit_test(tag_values_lose_their_escapes),
        cmocka_unit_test(a_bad_game_is_named_and_the_rest_kept),
        cmocka_unit_test(a_game_past_a_limit_is_refused),
        cmocka_unit_test(written_text_cannot_leave_its_tag_or_comment),
        cmocka_unit_test(random_games_come_back_and_damage_stays_local),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
