/* cmocka, and what most tests need beside it. */
#pragma once
#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>

#include <cmocka.h>

#include "chess/game.h"

enum { TEST_PATH_BYTES = 1024 };

/* Fails the test unless `fen` is valid. */
position test_position(const char *fen);

/* Fails the test unless `text` is a legal move, in any notation. */
chess_move test_move(const position *pos, const char *text);

/* A game of up to `max_plies` random moves from the start. It may have ended. */
game_state test_random_game(rng *random, int max_plies);

/* The path of `name` in the public test data. Skips the test, visibly, if it is not there. */
void test_data_path(const char *name, char path[TEST_PATH_BYTES]);

/* Writes a new temporary file, which the caller removes. */
void test_write_file(const void *bytes, size_t length, char path[TEST_PATH_BYTES]);

/* Fails the test unless `text` holds `part`. */
void test_assert_contains(const char *text, const char *part);

/* In place of cmocka's assert_float_equal, which passes if a value is infinite or not a number. */
#define test_assert_near(value, expected, tolerance)                                               \
    test_assert_near_at(value, expected, tolerance, __FILE__, __LINE__)
void test_assert_near_at(double value, double expected, double tolerance, const char *file,
                         int line);

/* How many of a long test's random cases to run. Sanitizers slow it sixfold, and need fewer. */
static inline int test_cases(int count) {
#ifdef __SANITIZE_ADDRESS__
    return count / 4;
#else
    return count;
#endif
}
