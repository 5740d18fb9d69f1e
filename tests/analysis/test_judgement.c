#include "support/check.h"

#include <stdlib.h>
#include <string.h>

#include "analysis/judgement.h"
#include "analysis/reason.h"
#include "base/util.h"
#include "chess/fen.h"

static void marks_follow_the_lost_chances(void **state) {
    (void)state;
    enum { MATE = SCORE_MATE - 5, SLOWER_MATE = SCORE_MATE - 15 };
    static const int cases[][3] = {
        {0, -40, JUDGEMENT_NONE},
        {0, -44, JUDGEMENT_INACCURACY},
        {0, -87, JUDGEMENT_MISTAKE},
        {0, -132, JUDGEMENT_BLUNDER},
        {1500, 900, JUDGEMENT_NONE},
        {MATE, SLOWER_MATE, JUDGEMENT_NONE},
        {-SLOWER_MATE, -MATE, JUDGEMENT_NONE},
        {MATE, 1200, JUDGEMENT_INACCURACY},
        {MATE, 600, JUDGEMENT_MISTAKE},
        {MATE, -MATE, JUDGEMENT_BLUNDER},
        {-600, -MATE, JUDGEMENT_MISTAKE},
        {-500, -MATE, JUDGEMENT_BLUNDER},
    };
    for (int i = 0; i < COUNT_OF(cases); i++)
        assert_int_equal(judgement_of(cases[i][0], cases[i][1]), cases[i][2]);
    test_assert_near(judgement_accuracy(0), 100, 1e-9);
    test_assert_near(judgement_accuracy(0.2), 50, 1e-9);
}

static void with_level_material_the_terms_give_the_reason(void **state) {
    (void)state;
    static const char *const cases[][4] = {
        {"r1bq1rk1/pppp1ppp/2n2n2/8/8/2N2N2/PPPP1PPP/R1BQK2R w KQ -", "O-O", "Ke2", "king safety"},
        {"7k/7p/8/1P6/8/8/8/7K w - -", "b6", "Kg1", "passed pawns"},
    };
    eval_weights *terms = NULL;
    assert_int_equal(eval_weights_load(NULL, &terms, NULL), STATUS_OK);
    for (int i = 0; i < COUNT_OF(cases); i++) {
        position pos = test_position(cases[i][0]);
        review_line best = {50, 1, {test_move(&pos, cases[i][1])}};
        review_line played = {-50, 1, {test_move(&pos, cases[i][2])}};
        char text[REASON_BYTES];
        reason_give(&pos, &best, &played, terms, text);
        test_assert_contains(text, cases[i][3]);
    }
    free(terms);
}

static review_line random_line(game_state game, rng *random, int score) {
    review_line line = {.score = score};
    for (int plies = 1 + rng_below(random, REVIEW_LINE_PLIES);
         line.length < plies && (line.moves[line.length] = game_play_random(&game, random));)
        line.length++;
    return line;
}

static void any_two_lines_get_a_whole_sentence(void **state) {
    (void)state;
    eval_weights *terms = NULL;
    assert_int_equal(eval_weights_load(NULL, &terms, NULL), STATUS_OK);
    rng random = {19};
    for (int i = 0; i < test_cases(600); i++) {
        game_state game = test_random_game(&random, 150);
        review_line best = random_line(game, &random, rng_below(&random, 500));
        review_line played = random_line(game, &random, -100);
        if (best.length == 0)
            continue;
        char text[REASON_BYTES];
        reason_give(&game.pos, &best, &played, terms, text);
        assert_int_equal(text[strlen(text) - 1], '.');
        assert_null(strstr(text, "  "));
        assert_null(strstr(text, " ."));
    }
    free(terms);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(marks_follow_the_lost_chances),
        cmocka_unit_test(with_level_material_the_terms_give_the_reason),
        cmocka_unit_test(any_two_lines_get_a_whole_sentence),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
