#include "support/check.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "chess/fen.h"
#include "chess/notation.h"

position test_position(const char *fen) {
    position pos = fen_start_position();
    error_message error;
    if (fen_parse(fen, &pos, &error) != STATUS_OK)
        fail_msg("%s: %s", fen, error.text);
    return pos;
}

chess_move test_move(const position *pos, const char *text) {
    chess_move move = MOVE_NONE;
    error_message error;
    if (notation_parse(pos, text, &move, &error) != STATUS_OK)
        fail_msg("%s", error.text);
    return move;
}

game_state test_random_game(rng *random, int max_plies) {
    position start = fen_start_position();
    game_state game;
    game_start(&game, &start);
    for (int plies = rng_between(random, 0, max_plies); plies > 0; plies--)
        game_play_random(&game, random);
    return game;
}

void test_data_path(const char *name, char path[TEST_PATH_BYTES]) {
    snprintf(path, TEST_PATH_BYTES, "%s/%s", SHARED_DATA, name);
    if (access(path, R_OK) != 0) {
        print_message("the public test data has no %s\n", name);
        skip();
    }
}

void test_write_file(const void *bytes, size_t length, char path[TEST_PATH_BYTES]) {
    const char *folder = getenv("TMPDIR");
    snprintf(path, TEST_PATH_BYTES, "%s/zaffre-test-XXXXXX", folder ? folder : "/tmp");
    int descriptor = mkstemp(path);
    assert_true(descriptor >= 0);
    assert_int_equal(write(descriptor, bytes, length), length);
    close(descriptor);
}

void test_assert_contains(const char *text, const char *part) {
    if (!strstr(text, part))
        fail_msg("'%s' does not contain '%s'", text, part);
}

void test_assert_near_at(double value, double expected, double tolerance, const char *file,
                         int line) {
    if (!(value >= expected - tolerance && value <= expected + tolerance))
        fail_msg("%s:%d: %.9g is not within %g of %.9g", file, line, value, tolerance, expected);
}
