#include "eval/eval.h"
#include "support/check.h"

#include <stdlib.h>

#include "eval/breakdown.h"
#include "random_input.h"

enum { POSITIONS = 100000 };

static void require_same(int actual, int expected, const char *what, const position *pos) {
    if (actual != expected) {
        char fen[FEN_MAX_BYTES];
        fen_format(pos, fen);
        fail_msg("%s: %d, not %d, in %s", what, actual, expected, fen);
    }
}

/* The breakdown uses no cache, so this also shows that the caches change nothing. */
static void check_position(const eval_weights *weights, evaluator *eval, const position *pos) {
    int total = eval_position(eval, pos);
    position flipped;
    position_flip(pos, &flipped);
    require_same(eval_position(eval, &flipped), total, "colours flipped", pos);
    eval_breakdown breakdown = eval_break_down(weights, pos);
    int sum = 0;
    for (int term = 0; term < TERM_COUNT; term++) {
        sum += breakdown.term_cp[term];
    }
    require_same(sum, total, "sum of terms", pos);
    assert_true(abs(total) <= SCORE_EVAL_MAX);
}

static void check_random_positions(const eval_weights *weights, uint64_t seed) {
    evaluator *eval = eval_create(weights);
    rng random = {seed};
    game_state game = {0};
    for (int index = 0; index < POSITIONS; index++) {
        check_position(weights, eval, next_random_position(&game, &random));
    }
    eval_destroy(eval);
}

static eval_weights *load_shipped(void) {
    eval_weights *weights = NULL;
    assert_int_equal(eval_weights_load(NULL, &weights, NULL), STATUS_OK);
    return weights;
}

static void shipped_weights_are_symmetric_and_add_up(void **state) {
    (void)state;
    eval_weights *weights = load_shipped();
    check_random_positions(weights, 1);
    free(weights);
}

static void random_weights_are_symmetric_and_add_up(void **state) {
    (void)state;
    static eval_weights weights;
    set_random_weights(&weights, &(rng){2}, 30);
    check_random_positions(&weights, 3);
}

static void left_and_right_are_alike_without_castling(void **state) {
    (void)state;
    static eval_weights weights;
    rng random = {4};
    set_random_weights(&weights, &random, 30);
    evaluator *eval = eval_create(&weights);
    game_state game = {0};
    for (int index = 0; index < POSITIONS / 5; index++) {
        const position *pos = next_random_position(&game, &random);
        position mirrored;
        position_clear(&mirrored);
        for (bitboard men = position_occupied(pos); men;) {
            int square = bb_pop(&men);
            position_put(&mirrored, pos->board[square], square ^ 7);
        }
        mirrored.side = pos->side;
        position_finish(&mirrored);
        if (pos->castling == 0) {
            require_same(eval_position(eval, &mirrored), eval_position(eval, pos), "mirrored", pos);
        }
    }
    eval_destroy(eval);
}

static void the_largest_weights_and_armies_do_not_overflow(void **state) {
    (void)state;
    static const char *const fens[] = {
        "R6R/3Q4/1Q4Q1/4Q3/2Q4Q/Q4Q2/pp1Q4/kBNN1KB1 w - - 0 1",
        "nnnnknnn/nnn5/8/8/8/8/5NNN/NNNKNNNN w - - 0 1",
        "rrrbkbbb/bbrrn3/8/8/8/8/3NRRBB/BBBKBRRR b - - 0 1",
        "rnbqkbnr/8/8/pppppppp/PPPPPPPP/8/8/RNBQKBNR w KQkq - 0 1",
    };
    static eval_weights weights;
    for (int sign = -1; sign <= 1; sign += 2) {
        for (int pair = 0; pair < HOST_PAIRS; pair++) {
            weights_set(&weights, pair, sign * pair_make(HOST_WEIGHT_MAX, HOST_WEIGHT_MAX));
        }
        evaluator *eval = eval_create(&weights);
        for (int index = 0; index < COUNT_OF(fens); index++) {
            position pos = test_position(fens[index]);
            check_position(&weights, eval, &pos);
        }
        eval_destroy(eval);
    }
}

static int shipped_value(const char *fen) {
    eval_weights *weights = load_shipped();
    evaluator *eval = eval_create(weights);
    position pos = test_position(fen);
    int value = eval_position(eval, &pos);
    eval_destroy(eval);
    free(weights);
    return value;
}

static void endings_that_cannot_be_won_are_level(void **state) {
    (void)state;
    assert_int_equal(shipped_value("8/8/4k3/8/8/3KN3/8/8 w - - 0 1"), 0);
    assert_int_equal(shipped_value("8/8/4k3/8/8/2NKN3/8/8 w - - 0 1"), 0);
    assert_int_equal(shipped_value("8/4p3/4k3/8/8/3KB3/8/8 w - - 0 1"), 0);
    assert_int_equal(shipped_value("7k/8/5K1P/8/8/3B4/8/8 w - - 0 1"), 0);
    assert_true(shipped_value("7k/8/5K1P/8/8/4B3/8/8 w - - 0 1") > 300);
    assert_in_range(shipped_value("8/8/3bk3/8/8/3KR3/8/8 b - - 0 1") + 150, 0, 300);
}

static void mop_up_leads_to_the_mating_corner(void **state) {
    (void)state;
    assert_true(shipped_value("4k3/8/4K3/8/8/8/8/R7 w - - 0 1") >
                shipped_value("8/8/8/4k3/8/4K3/8/R7 w - - 0 1"));
    assert_true(shipped_value("4k3/8/4K3/8/8/8/8/R7 w - - 0 1") >
                shipped_value("4k3/8/8/8/8/8/8/R3K3 w - - 0 1"));
    assert_true(shipped_value("7k/8/5K2/8/8/3NB3/8/8 w - - 0 1") >
                shipped_value("k7/8/2K5/8/8/3NB3/8/8 w - - 0 1") + 200);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(shipped_weights_are_symmetric_and_add_up),
        cmocka_unit_test(random_weights_are_symmetric_and_add_up),
        cmocka_unit_test(left_and_right_are_alike_without_castling),
        cmocka_unit_test(the_largest_weights_and_armies_do_not_overflow),
        cmocka_unit_test(endings_that_cannot_be_won_are_level),
        cmocka_unit_test(mop_up_leads_to_the_mating_corner),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
