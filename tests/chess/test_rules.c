/* The rules against their own invariants. tests/cli/test_perft.py checks them with python-chess. */
#include <string.h>

#include "base/util.h"
#include "chess/fen.h"
#include "chess/movegen.h"
#include "chess/notation.h"
#include "support/check.h"

static void both_slider_indexes_give_the_published_counts(void **state) {
    (void)state;
    position busy =
        test_position("r3k2r/p1ppqpb1/bn2pnp1/3PN3/1p2P3/2N2Q1p/PPPBBPPP/R3K2R w KQkq - 0 1");
    position start = fen_start_position();
    for (int use_pext = 0; use_pext <= attacks_pext_is_fast(); use_pext++) {
        attacks_index_by(use_pext);
        assert_int_equal(movegen_perft(&start, 4), 197281);
        assert_int_equal(movegen_perft(&busy, 4), 4085603);
    }
}

static void played_positions_equal_those_built_from_their_fen(void **state) {
    (void)state;
    rng random = {1};
    for (int i = 0; i < 3000; i++) {
        position played = test_random_game(&random, 200).pos;
        char fen[FEN_MAX_BYTES];
        fen_format(&played, fen);
        position built = test_position(fen);
        if (played.key != built.key || played.pawn_key != built.pawn_key ||
            played.piece_key[WHITE] != built.piece_key[WHITE] || played.pinned != built.pinned ||
            played.checkers != built.checkers || memcmp(played.board, built.board, SQUARES) != 0)
            fail_msg("%s", fen);
    }
}

static void exactly_the_generated_moves_are_legal(void **state) {
    (void)state;
    rng random = {2};
    for (int i = 0; i < 300; i++) {
        position pos = test_random_game(&random, 160).pos;
        chess_move moves[MOVES_MAX];
        int noisy = movegen_noisy(&pos, moves);
        int count = noisy + movegen_quiet(&pos, moves + noisy);
        assert_int_equal(count, movegen_count(&pos));
        for (int index = 0; index < count; index++) {
            assert_true(movegen_is_legal(&pos, moves[index]));
            assert_int_equal(position_is_noisy(&pos, moves[index]), index < noisy);
        }
        for (int bits = 0; bits <= UINT16_MAX; bits++)
            count -= movegen_is_legal(&pos, (chess_move)bits);
        assert_int_equal(count, 0);
    }
}

static void written_moves_read_back(void **state) {
    (void)state;
    rng random = {3};
    for (int i = 0; i < 500; i++) {
        position pos = test_random_game(&random, 200).pos;
        chess_move moves[MOVES_MAX];
        char text[MOVE_TEXT_BYTES];
        for (int count = movegen_all(&pos, moves); count-- > 0;) {
            assert_int_equal(test_move(&pos, notation_san(&pos, moves[count], text)), moves[count]);
            assert_int_equal(notation_parse_uci(&pos, notation_uci(moves[count], text)),
                             moves[count]);
        }
    }
}

static void san_says_just_enough(void **state) {
    (void)state;
    static const char *const cases[][3] = {
        {"6k1/8/8/8/Q6Q/8/8/K6Q w - -", "h4e4", "Qh4e4"},
        {"6k1/8/8/8/Q6Q/8/8/K6Q w - -", "a4e4", "Qae4"},
        {"6k1/8/8/8/Q6Q/8/8/K6Q w - -", "h1e4", "Q1e4"},
        {"4r1k1/8/8/8/8/8/4N3/1N2K3 w - -", "b1c3", "Nc3"}, /* the other knight is pinned */
        {"5k2/8/8/8/8/8/8/4K2R w K -", "e1g1", "O-O+"},
        {"3r2k1/4Pppp/8/8/8/8/8/K7 w - -", "e7d8r", "exd8=R#"},
    };
    for (int i = 0; i < COUNT_OF(cases); i++) {
        position pos = test_position(cases[i][0]);
        char san[MOVE_TEXT_BYTES];
        assert_string_equal(notation_san(&pos, test_move(&pos, cases[i][1]), san), cases[i][2]);
    }
}

static void an_illegal_en_passant_capture_does_not_change_the_key(void **state) {
    (void)state;
    assert_true(test_position("8/8/8/K1pP3r/8/8/8/7k w - c6").key ==
                test_position("8/8/8/K1pP3r/8/8/8/7k w - -").key);
    assert_true(test_position("8/8/8/K1pP4/8/8/8/7k w - c6").key !=
                test_position("8/8/8/K1pP4/8/8/8/7k w - -").key);
}

/* What is accepted must be safe to play on. */
static void damaged_fens_are_refused_or_playable(void **state) {
    (void)state;
    static const char letters[] = "pnbrqkPNBRQK0123456789/ -wb\xFF";
    rng random = {4};
    int accepted = 0;
    for (int i = 0; i < 20000; i++) {
        position pos = test_random_game(&random, 30).pos;
        char fen[FEN_MAX_BYTES];
        fen_format(&pos, fen);
        for (int changes = rng_between(&random, 1, 3); changes > 0; changes--)
            fen[rng_below(&random, (int)strlen(fen))] =
                letters[rng_below(&random, sizeof letters - 1)];
        error_message error;
        if (fen_parse(fen, &pos, &error) != STATUS_OK) {
            test_assert_contains(error.text, "bad FEN: ");
            continue;
        }
        accepted++;
        position flipped;
        position_flip(&pos, &flipped);
        assert_int_equal(movegen_perft(&pos, 2), movegen_perft(&flipped, 2));
    }
    assert_in_range(accepted, 500, 10000);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(both_slider_indexes_give_the_published_counts),
        cmocka_unit_test(played_positions_equal_those_built_from_their_fen),
        cmocka_unit_test(exactly_the_generated_moves_are_legal),
        cmocka_unit_test(written_moves_read_back),
        cmocka_unit_test(san_says_just_enough),
        cmocka_unit_test(an_illegal_en_passant_capture_does_not_change_the_key),
        cmocka_unit_test(damaged_fens_are_refused_or_playable),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
