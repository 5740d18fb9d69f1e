/* Sweeps, and what the host makes of their verdicts. */
#include <stdlib.h>

#include "search/offload/ahead.h"
#include "search/tree/tree.h"
#include "support/check.h"

/* Nxd5 wins the queen, and exd5 does too. */
#define QUEEN_HANGS "4k3/pp3ppp/8/3q4/4P3/2N5/PP3PPP/R3K3 w - - 0 1"

enum { DEPTH = 3, LEAD = 4, GREAT_DEPTH = 5 /* enough for follow-ups and renewals */ };

typedef struct {
    search_tree tree;
    worker self;
    ahead_state ahead;
    job_ledger ledger;
    game_state game;
    node here;
    int depth;    /* of the node that orders sweeps */
    brother next; /* what its loop last gave */
    char memory[1 << 16];
} bench;

static void begin_search(bench *self) {
    ahead_begin(&self->ahead, &self->tree, &self->ledger, (core_share){0, 1}, true);
    worker_enter_game(&self->self, &self->game);
    worker_announce_line(&self->self, &self->game.pos, DEPTH, 0, &(variation){0});
    ahead_feed(&self->ahead, 0);
}

static bench *open_bench(const char *fen) {
    bench *self = calloc(1, sizeof *self);
    assert_non_null(self);
    search_settings settings = search_default_settings();
    settings.numbers.sweep_lead = LEAD;
    settings.numbers.lane_jobs_percent = 0;
    settings.numbers.core_depth_discount = 2;
    tree_begin(&self->tree, &settings, hash_table_over(self->memory, sizeof self->memory), NULL,
               NULL);
    self->tree.traces_line = true;
    self->ledger.counters = &self->tree.counters;
    assert_int_equal(accel_open(&(accel_config){.kind = ACCEL_MODEL, .cores = 1},
                                &core_weights_plain, &self->ledger.cores, NULL),
                     STATUS_OK);
    self->self.tree = &self->tree;
    self->self.root_depth = GREAT_DEPTH + 1;
    self->depth = DEPTH;
    position pos = test_position(fen);
    game_start(&self->game, &pos);
    begin_search(self);
    return self;
}

static void close_bench(bench *self) {
    accel_close(self->ledger.cores);
    free(self);
}

static node *visit(bench *self, int depth, int alpha) {
    node_begin(&self->here, &self->game.pos, 0, depth, NODE_ALL);
    self->here.alpha = alpha;
    self->here.excluded = MOVE_NONE;
    return &self->here;
}

/* As the host leaves a node. Returns how many jobs are then out. */
static int order(bench *self, const char *eldest, int alpha, uint64_t late_nodes) {
    node *here = visit(self, self->depth, alpha);
    here->swept = sweeps_look_up(&self->ahead.sweeps, here);
    here->tried[here->tried_count++] = test_move(here->pos, eldest);
    here->late_nodes = late_nodes;
    sweeps_order(&self->ahead.sweeps, &self->self, here);
    ahead_feed(&self->ahead, 0);
    return self->ledger.in_flight;
}

static void collect(bench *self) {
    for (accel_result result; self->ledger.in_flight > 0;)
        if (job_poll(&self->ledger, &result, 1))
            ahead_take_result(&self->ahead, &result);
    ahead_feed(&self->ahead, 0);
}

static void sweep(bench *self, const char *eldest, int alpha) {
    assert_int_equal(order(self, eldest, alpha, 1000), 1);
    collect(self);
}

static bool settles(bench *self, const char *move, int depth, int alpha) {
    sweep_verdict found = sweeps_look_up(&self->ahead.sweeps, visit(self, depth, alpha));
    assert_true(!found.targets || found.bound <= alpha);
    return bb_has(found.targets, move_to(test_move(&self->game.pos, move)));
}

static void a_better_move_is_a_rival_and_the_next_sweep_settles_the_rest(void **state) {
    (void)state;
    bench *self = open_bench(QUEEN_HANGS);
    sweep(self, "Rd1", 400);
    sweep_verdict found = sweeps_look_up(&self->ahead.sweeps, visit(self, DEPTH, 400));
    assert_int_equal(move_to(found.rivals[0]), square_make(3, 4));
    assert_int_equal(found.targets, 0);

    sweep(self, "Rd1", 400);
    assert_true(settles(self, "h3", DEPTH, 400));
    assert_false(settles(self, "Rd1", DEPTH, 400));
    assert_false(settles(self, "exd5", DEPTH, 400));
    assert_false(settles(self, "Nxd5", DEPTH, 400));
    close_bench(self);
}

static void a_verdict_holds_only_for_its_depth_and_its_bound(void **state) {
    (void)state;
    bench *self = open_bench(QUEEN_HANGS);
    sweep(self, "Nxd5", 400);
    assert_true(settles(self, "h3", DEPTH + LEAD, 400));
    assert_false(settles(self, "h3", DEPTH + LEAD + 1, 400));
    assert_false(settles(self, "h3", DEPTH, -1000));
    close_bench(self);
}

static void no_job_is_sent_for_a_cheap_node_or_for_what_is_known_or_asked(void **state) {
    (void)state;
    bench *self = open_bench(QUEEN_HANGS);
    assert_int_equal(order(self, "Nxd5", 400, 0), 0);
    assert_int_equal(order(self, "Nxd5", 400, 1000), 1);
    assert_int_equal(order(self, "Nxd5", 400, 1000), 1);
    collect(self);
    assert_int_equal(order(self, "Nxd5", 400, 1000), 0);
    assert_int_equal(order(self, "Nxd5", -1000, 1000), 1);
    close_bench(self);
}

static void a_sweep_that_is_cancelled_or_over_its_budget_settles_nothing(void **state) {
    (void)state;
    bench *self = open_bench(QUEEN_HANGS);
    assert_int_equal(order(self, "Nxd5", 400, 1000), 1);
    ahead_cancel_jobs(&self->ahead);
    collect(self);
    assert_false(settles(self, "h3", DEPTH, 400));

    self->tree.numbers.sweep_node_budget = 2;
    sweep(self, "Nxd5", 400);
    assert_false(settles(self, "h3", DEPTH, 400));
    assert_int_equal(order(self, "Nxd5", 400, 1000), 0);
    close_bench(self);
}

static void a_verdict_is_renewed_though_it_has_made_its_node_cheap(void **state) {
    (void)state;
    bench *self = open_bench(QUEEN_HANGS);
    self->depth = GREAT_DEPTH;
    assert_int_equal(order(self, "Nxd5", 400, 0), 0);
    self->depth = DEPTH;
    sweep(self, "Nxd5", 400);
    self->depth = GREAT_DEPTH;
    assert_int_equal(order(self, "Nxd5", 400, 0), 1);
    close_bench(self);
}

/* After a sweep against an alpha of 400, which taking the queen beats by far. */
static chess_move favourite(int depth, int follow_up_margin, int later_alpha) {
    bench *self = open_bench(QUEEN_HANGS);
    self->depth = depth;
    self->tree.numbers.sweep_follow_up_margin = follow_up_margin;
    sweep(self, "Rd1", 400);
    collect(self);
    assert_int_equal(self->ledger.in_flight, 0);
    sweep_verdict found = sweeps_look_up(&self->ahead.sweeps, visit(self, depth, later_alpha));
    assert_int_equal(found.targets, 0);
    close_bench(self);
    return found.favourite;
}

static void a_follow_up_makes_a_favourite_of_a_rival_that_is_well_above_alpha(void **state) {
    (void)state;
    assert_int_equal(move_to(favourite(GREAT_DEPTH, 25, 400)), square_make(3, 4));
    assert_int_equal(favourite(GREAT_DEPTH, 25, 1900), MOVE_NONE);
    assert_int_equal(favourite(GREAT_DEPTH, 1500, 400), MOVE_NONE);
    assert_int_equal(favourite(GREAT_DEPTH, 0, 400), MOVE_NONE);
    assert_int_equal(favourite(GREAT_DEPTH - 1, 25, 400), MOVE_NONE);
}

static void verdicts_outlive_a_search_but_not_a_game(void **state) {
    (void)state;
    bench *self = open_bench(QUEEN_HANGS);
    sweep(self, "Nxd5", 400);
    begin_search(self);
    assert_true(settles(self, "h3", DEPTH, 400));
    ahead_forget(&self->ahead);
    assert_false(settles(self, "h3", DEPTH, 400));
    close_bench(self);
}

static void the_line_under_a_rival_comes_back_in_the_hash_table(void **state) {
    (void)state;
    bench *self = open_bench(QUEEN_HANGS);
    sweep(self, "Rd1", 800);
    position next = self->game.pos;
    position_advance(&next, sweeps_look_up(&self->ahead.sweeps, visit(self, DEPTH, 800)).rivals[0]);
    hash_entry stored;
    hash_table_probe(&self->tree.table, next.key, 0, &stored);
    assert_int_equal(stored.bound, BOUND_UPPER);
    assert_true(stored.score < -780);
    assert_int_equal(stored.depth, DEPTH + LEAD - 1 - self->tree.numbers.core_depth_discount);
    close_bench(self);
}

/* Whether the root's loop searches `move` when that comes up. The root may choose from all but
 * `left_out` of its moves. */
static bool loop_searches(bench *self, const char *move, int left_out) {
    static root_choice root;
    node *here = &self->here;
    self->self.root = &root;
    root.move_count = movegen_all(here->pos, root.moves) - left_out;
    chess_move wanted = test_move(here->pos, move);
    tree_open_view(&self->self, here->pos, 0, &here->view);
    move_picker_start(&here->picker, here->pos, &self->tree.history, &here->view, &self->tree.use,
                      &self->tree.numbers, wanted, MOVE_NONE);
    return tree_next_brother(&self->self, here, &self->next) && self->next.move == wanted;
}

/* With a verdict of -500 on every target. */
static bool is_searched(bench *self, const char *move, int searched, int best_score) {
    worker_enter_game(&self->self, &self->game);
    node *here = visit(self, 5, -500);
    here->swept = (sweep_verdict){~(bitboard)0, .bound = -500};
    here->move_count = searched;
    here->best_score = best_score;
    return loop_searches(self, move, 0);
}

static void a_verdict_spares_a_late_move_unless_it_draws_or_all_others_lose(void **state) {
    (void)state;
    bench *self = open_bench("6nk/8/8/8/8/8/6p1/1N4K1 w - - 0 1");
    const char *const moves[] = {"Nc3", "Nf6", "Nb1", "Ng8", "Nc3", "Nf6", "Nb1", "Ng8"};
    for (int i = 0; i < COUNT_OF(moves); i++)
        game_play(&self->game, test_move(&self->game.pos, moves[i]));
    int early = self->tree.numbers.sweep_early_moves;
    assert_false(is_searched(self, "Na3", early, -600));
    assert_true(is_searched(self, "Na3", early - 1, -600));
    assert_true(is_searched(self, "Na3", early, 4 - SCORE_MATE));
    assert_true(is_searched(self, "Nc3", early, -600));
    close_bench(self);

    self = open_bench("6nk/8/8/8/8/8/6p1/6K1 w - - 0 1");
    assert_false(is_searched(self, "Kf2", early, -600));
    assert_true(is_searched(self, "Kxg2", early, -600));
    close_bench(self);
}

static void a_favourite_is_not_reduced(void **state) {
    (void)state;
    bench *self = open_bench(QUEEN_HANGS);
    for (int is_favourite = 0; is_favourite <= 1; is_favourite++) {
        node *here = visit(self, 12, 0);
        here->swept.favourite = test_move(here->pos, is_favourite ? "a3" : "h3");
        here->best_score = here->alpha;
        here->move_count = 20;
        assert_true(loop_searches(self, "a3", 0));
        assert_int_equal(self->next.reduction > 0, !is_favourite);
    }
    close_bench(self);
}

static void a_verdict_for_the_first_line_spares_no_move_of_the_second(void **state) {
    (void)state;
    bench *self = open_bench(QUEEN_HANGS);
    self->tree.numbers.sweep_early_moves = 1;
    sweep(self, "Nxd5", 400);
    for (int better_lines = 0; better_lines <= 1; better_lines++) {
        node *here = visit(self, DEPTH, 400);
        here->stored = (hash_entry){.bound = BOUND_UPPER};
        here->best_score = here->alpha;
        here->move_count = 1;
        assert_int_equal(loop_searches(self, "a3", better_lines), better_lines > 0);
    }
    close_bench(self);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_better_move_is_a_rival_and_the_next_sweep_settles_the_rest),
        cmocka_unit_test(a_verdict_holds_only_for_its_depth_and_its_bound),
        cmocka_unit_test(no_job_is_sent_for_a_cheap_node_or_for_what_is_known_or_asked),
        cmocka_unit_test(a_sweep_that_is_cancelled_or_over_its_budget_settles_nothing),
        cmocka_unit_test(a_verdict_is_renewed_though_it_has_made_its_node_cheap),
        cmocka_unit_test(a_follow_up_makes_a_favourite_of_a_rival_that_is_well_above_alpha),
        cmocka_unit_test(verdicts_outlive_a_search_but_not_a_game),
        cmocka_unit_test(the_line_under_a_rival_comes_back_in_the_hash_table),
        cmocka_unit_test(a_verdict_spares_a_late_move_unless_it_draws_or_all_others_lose),
        cmocka_unit_test(a_favourite_is_not_reduced),
        cmocka_unit_test(a_verdict_for_the_first_line_spares_no_move_of_the_second),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
