/* What verdicts, written here by hand, do to a move's time. */
#include "base/util.h"
#include "search/offload/doubt.h"
#include "support/check.h"

enum { SCORE = 40 };

static lane_set set;

static void watch(const position *pos, const char *eldest) {
    watched_node *here = watch_list_add(&set.watched, pos);
    here->eldest = test_move(pos, eldest);
    here->wanted = watched_node_brothers(here, here->eldest);
    set.line[set.line_length++] = here;
}

/* Nf3 shares its target with f3. */
static int watch_line(void **state) {
    (void)state;
    position pos = test_position("rnbqkbnr/pppppppp/8/8/8/8/PPPPPPPP/RNBQKBNR w KQkq - 0 1");
    lanes_forget(&set);
    watch(&pos, "Nf3");
    position_advance(&pos, set.line[0]->eldest);
    watch(&pos, "d5");
    return 0;
}

static void give_verdict(int ply, const char *text, verdict found) {
    watched_node *here = set.line[ply];
    here->verdicts.by_target[move_to(test_move(&here->pos, text))] = found;
}

static void give_rival(int ply, const char *text, int bound) {
    give_verdict(ply, text, (verdict){(int16_t)bound, 0, test_move(&set.line[ply]->pos, text)});
}

static void settle_root(int bound) {
    for (int target = 0; target < SQUARES; target++)
        if (target != move_to(set.line[0]->eldest))
            set.line[0]->verdicts.by_target[target] = (verdict){(int16_t)bound, 9, MOVE_NONE};
}

static double doubt(void) {
    return doubt_of_lanes(&set, set.line[0]->eldest, SCORE);
}

static void time_shrinks_only_once_every_brother_falls_short(void **state) {
    (void)state;
    double usual = doubt();
    settle_root(SCORE - 5);
    assert_true(doubt() == usual);
    settle_root(SCORE - 15);
    double near = doubt();
    assert_true(near < 0.8 * usual);
    settle_root(SCORE - 100);
    assert_true(doubt() < 0.8 * near);
    give_verdict(0, "a3", (verdict){0});
    assert_true(doubt() == usual);
    settle_root(SCORE - 100);
    give_rival(0, "f3", SCORE);
    assert_true(doubt() > usual);
}

static void each_rival_and_its_lead_earn_more_time(void **state) {
    (void)state;
    static const struct {
        const char *move;
        int ply, bound;
    } findings[] = {{"e4", 0, SCORE - 10},
                    {"d4", 0, SCORE},
                    {"d4", 0, SCORE + 20},
                    {"c5", 1, -SCORE},
                    {"c5", 1, -SCORE + 20}};
    for (int i = 0; i < COUNT_OF(findings); i++) {
        double before = doubt();
        give_rival(findings[i].ply, findings[i].move, findings[i].bound);
        assert_true(doubt() > before);
    }
}

static void no_score_from_a_board_takes_the_time_far(void **state) {
    (void)state;
    settle_root(-SCORE_EVAL_MAX);
    assert_true(doubt() > 0.3);
    for (int ply = 0; ply < set.line_length; ply++) {
        watched_node *here = set.line[ply];
        for (int i = 0; i < here->move_count; i++)
            here->verdicts.by_target[move_to(here->moves[i])] =
                (verdict){SCORE_MATE, 0, here->moves[i]};
    }
    assert_true(doubt() < 8);
}

static void verdicts_on_another_line_say_nothing(void **state) {
    (void)state;
    double usual = doubt();
    chess_move other = test_move(&set.line[0]->pos, "e4");
    settle_root(SCORE - 100);
    assert_true(doubt_of_lanes(&set, other, SCORE) == usual);
    lanes_forget(&set);
    assert_true(doubt_of_lanes(&set, other, SCORE) == 1);
}

static void a_ballot_saves_time_only_by_agreeing_clearly(void **state) {
    (void)state;
    chess_move best = set.line[0]->eldest, other = test_move(&set.line[0]->pos, "e4");
    assert_true(doubt_of_ballot(best, best, 50) < 1);
    assert_true(doubt_of_ballot(best, best, 2) == 1);
    assert_true(doubt_of_ballot(best, MOVE_NONE, 0) == 1);
    assert_true(doubt_of_ballot(best, other, 50) > 1);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test_setup(time_shrinks_only_once_every_brother_falls_short, watch_line),
        cmocka_unit_test_setup(each_rival_and_its_lead_earn_more_time, watch_line),
        cmocka_unit_test_setup(no_score_from_a_board_takes_the_time_far, watch_line),
        cmocka_unit_test_setup(verdicts_on_another_line_say_nothing, watch_line),
        cmocka_unit_test_setup(a_ballot_saves_time_only_by_agreeing_clearly, watch_line),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
