#include "support/check.h"

#include <string.h>

#include "chess/chess960.h"
#include "chess/fen.h"
#include "chess/game.h"
#include "chess/movegen.h"
#include "chess/notation.h"

static void expect_fen(const position *pos, const char *expected) {
    char text[FEN_MAX_BYTES];
    fen_format(pos, text);
    assert_string_equal(text, expected);
}

static void starts_have_their_usual_numbers(void **state) {
    (void)state;
    position first = chess960_start(0);
    position last = chess960_start(959);
    expect_fen(&first, "bbqnnrkr/pppppppp/8/8/8/8/PPPPPPPP/BBQNNRKR w HFhf - 0 1");
    expect_fen(&last, "rkrnnqbb/pppppppp/8/8/8/8/PPPPPPPP/RKRNNQBB w CAca - 0 1");
    assert_int_equal(chess960_start(CHESS960_ORDINARY_START).key, fen_start_position().key);
    for (int number = 0; number < CHESS960_STARTS; number += 7) {
        position start = chess960_start(number);
        assert_int_equal(chess960_number(&start), number);
    }
}

static void check_texts_and_keys(const position *pos) {
    char text[FEN_MAX_BYTES];
    position read;
    fen_format_xfen(pos, text);
    assert_int_equal(fen_parse_as(text, true, &read, NULL), STATUS_OK);
    assert_memory_equal(&read, pos, offsetof(position, chess960));
    position_flip(pos, &read);
    assert_int_equal(movegen_count(&read), movegen_count(pos));
}

/* Returns how many of the moves castle. */
static int check_moves(const position *pos) {
    chess_move moves[MOVES_MAX];
    int count = movegen_all(pos, moves);
    int castlings = 0;
    for (int to = 0; to < SQUARES; to++) {
        chess_move move = move_make(position_king(pos, pos->side), to, MOVE_CASTLE);
        assert_int_equal(movegen_is_legal(pos, move), move_is_among(move, moves, count));
        if (!movegen_is_legal(pos, move))
            continue;
        char text[MOVE_TEXT_BYTES];
        chess_move read = MOVE_NONE;
        notation_parse(pos, notation_san(pos, move, text), &read, NULL);
        assert_int_equal(read, move);
        assert_int_equal(notation_parse_uci(pos, notation_uci(move, text)), move);
        assert_false(position_is_noisy(pos, move));
        position next;
        position_play(pos, move, &next);
        check_texts_and_keys(&next);
        castlings++;
    }
    return castlings;
}

static void random_games_keep_texts_and_keys_true(void **state) {
    (void)state;
    rng random = {960};
    int castlings = 0;
    for (int number = 0; number < CHESS960_STARTS; number += 3) {
        game_state game;
        position start = chess960_start(number);
        game_start(&game, &start);
        for (int ply = 0; ply < 80 && game.pos.castling && game_play_random(&game, &random);
             ply++) {
            check_texts_and_keys(&game.pos);
            castlings += check_moves(&game.pos);
        }
    }
    assert_true(castlings > 500);
}

static void castling_fields_are_read_by_the_game_that_they_fit(void **state) {
    (void)state;
    const char *start = "rkrnnqbb/pppppppp/8/8/8/8/PPPPPPPP/RKRNNQBB w KQkq - 0 1";
    position pos;
    error_message message;
    assert_int_equal(fen_parse(start, &pos, &message), STATUS_OK);
    assert_int_equal(chess960_number(&pos), 959);
    assert_non_null(strstr(message.text, "Chess960"));
    assert_int_equal(fen_parse_as(start, false, &pos, NULL), STATUS_OK);
    assert_int_equal(pos.castling, 0);
    assert_int_equal(fen_parse("r3k2r/8/8/8/8/8/8/R4K1R w KQkq -", &pos, NULL), STATUS_OK);
    expect_fen(&pos, "r3k2r/8/8/8/8/8/8/R4K1R w kq - 0 1");
    assert_int_equal(fen_parse("4k3/8/8/8/8/8/8/RRK5 w AB -", &pos, &message), STATUS_BAD_INPUT);
    assert_non_null(strstr(message.text, "two rooks"));

    assert_int_equal(fen_parse("r3k2r/8/8/8/8/8/8/R3K2R w HAha -", &pos, NULL), STATUS_OK);
    assert_true(position_has_chess960_rights(&pos));
    assert_int_equal(notation_parse_uci(&pos, "e1g1"), MOVE_NONE);
    position_set_chess960(&pos, false);
    assert_int_equal(notation_parse_uci(&pos, "e1h1"), MOVE_NONE);
    assert_int_equal(notation_parse_uci(&pos, "e1g1"), move_make(E1, G1, MOVE_CASTLE));
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(starts_have_their_usual_numbers),
        cmocka_unit_test(random_games_keep_texts_and_keys_true),
        cmocka_unit_test(castling_fields_are_read_by_the_game_that_they_fit),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
