/* Lanes, the nodes that they watch, and what the host makes of their verdicts. */
#include <stdlib.h>

#include "search/offload/ahead.h"
#include "search/tree/tree.h"
#include "support/check.h"

/* Nxd5 wins the queen, and exd5 does too. */
#define QUEEN_HANGS "4k3/pp3ppp/8/3q4/4P3/2N5/PP3PPP/R3K3 w - - 0 1"

typedef struct {
    search_tree tree;
    ahead_state ahead;
    job_ledger ledger;
    char memory[1 << 16];
} bench;

static bench *open_bench(void) {
    bench *self = calloc(1, sizeof *self);
    assert_non_null(self);
    search_settings settings = search_default_settings();
    settings.numbers.least_job_depth = 1;
    tree_begin(&self->tree, &settings, hash_table_over(self->memory, sizeof self->memory), NULL,
               NULL);
    self->ledger.counters = &self->tree.counters;
    assert_int_equal(accel_open(&(accel_config){.kind = ACCEL_MODEL, .cores = 1},
                                &core_weights_plain, &self->ledger.cores, NULL),
                     STATUS_OK);
    ahead_begin(&self->ahead, &self->tree, &self->ledger, (core_share){0, 1}, true);
    return self;
}

static void close_bench(bench *self) {
    accel_close(self->ledger.cores);
    free(self);
}

static void announce(bench *self, const position *root, const char *eldest, int score) {
    self->tree.line = (principal_line){*root, .depth = 3, .score = score, .length = 1};
    self->tree.line.moves[0] = test_move(root, eldest);
    self->tree.line.depths[0] = 3;
    self->tree.line_is_for_cores = true;
}

static void collect(bench *self) {
    for (accel_result result; self->ledger.in_flight > 0;)
        if (job_poll(&self->ledger, &result, 1))
            ahead_take_result(&self->ahead, &result);
}

static void run_rounds(bench *self, int rounds) {
    while (rounds-- > 0) {
        ahead_feed(&self->ahead, 0);
        collect(self);
    }
}

static verdict verdict_on(bench *self, const position *pos, const char *move) {
    const watched_node *here = watch_list_find(&self->ahead.lanes.watched, pos->key);
    assert_non_null(here);
    return here->verdicts.by_target[move_to(test_move(pos, move))];
}

static void worse_moves_are_settled_and_a_better_one_is_not(void **state) {
    (void)state;
    position root = test_position(QUEEN_HANGS);
    bench *self = open_bench();
    announce(self, &root, "Rd1", 400);
    run_rounds(self, 3);
    assert_int_equal(verdict_on(self, &root, "Nxd5").depth, 0);
    assert_int_equal(move_to(verdict_on(self, &root, "Nxd5").rival), square_make(3, 4));
    assert_true(verdict_on(self, &root, "Nxd5").bound > 400);
    assert_int_equal(verdict_on(self, &root, "Rd1").depth, 0);
    assert_true(verdict_on(self, &root, "h3").depth >= 3);
    assert_true(verdict_on(self, &root, "h3").bound < 400);
    close_bench(self);
}

static void the_vote_is_sure_only_once_every_brother_falls_short(void **state) {
    (void)state;
    position root = test_position(QUEEN_HANGS);
    chess_move best = test_move(&root, "Nxd5"), poor = test_move(&root, "Rd1");
    bench *self = open_bench();
    const lane_set *lanes = &self->ahead.lanes;
    announce(self, &root, "Rd1", 400);
    ahead_feed(&self->ahead, 0);
    assert_false(lanes_vote(lanes, poor, 400).is_sure);
    run_rounds(self, 3);
    core_vote opposed = lanes_vote(lanes, poor, 400);
    assert_int_equal(move_to(opposed.move), move_to(best));
    assert_true(!opposed.is_sure && opposed.margin_cp == 0);
    assert_int_equal(lanes_vote(lanes, best, 400).move, MOVE_NONE);

    ahead_forget(&self->ahead);
    announce(self, &root, "Rd1", 1500);
    run_rounds(self, 3);
    assert_true(lanes_vote(lanes, poor, 1500).is_sure);
    assert_false(lanes_vote(lanes, poor, 400).is_sure);
    close_bench(self);
}

static void no_verdict_covers_a_move_that_its_job_left_out(void **state) {
    (void)state;
    position root = test_position(QUEEN_HANGS);
    bench *self = open_bench();
    announce(self, &root, "Nxd5", 1500);
    run_rounds(self, 2);
    assert_true(verdict_on(self, &root, "Rd1").depth > 0);
    assert_int_equal(verdict_on(self, &root, "exd5").depth, 0);

    announce(self, &root, "Rd1", 1500);
    run_rounds(self, 2);
    assert_true(verdict_on(self, &root, "exd5").depth > 0);
    assert_true(verdict_on(self, &root, "exd5").bound > 400);
    close_bench(self);
}

static void verdicts_outlive_a_line_and_a_search_but_not_a_game(void **state) {
    (void)state;
    position root = test_position(QUEEN_HANGS), other = root;
    position_advance(&other, test_move(&root, "h3"));
    bench *self = open_bench();
    announce(self, &root, "Nxd5", 1000);
    run_rounds(self, 2);
    int depth = verdict_on(self, &root, "h3").depth;

    ahead_begin(&self->ahead, &self->tree, &self->ledger, (core_share){0, 1}, true);
    announce(self, &other, "Qe5", 0);
    run_rounds(self, 1);
    announce(self, &root, "Nxd5", 1000);
    run_rounds(self, 1);
    assert_true(depth > 0 && verdict_on(self, &root, "h3").depth > depth);

    ahead_forget(&self->ahead);
    assert_null(watch_list_find(&self->ahead.lanes.watched, root.key));
    close_bench(self);
}

static void only_beside_other_ranks_are_verdicts_stored_as_entries(void **state) {
    (void)state;
    position root = test_position(QUEEN_HANGS), next = root;
    position_advance(&next, test_move(&root, "h3"));
    for (int has_peers = 0; has_peers < 2; has_peers++) {
        bench *self = open_bench();
        self->tree.splitting = has_peers ? SPLIT_AMPLE : SPLIT_NEVER;
        announce(self, &root, "Nxd5", 1000);
        run_rounds(self, 1);
        hash_entry stored;
        hash_table_probe(&self->tree.table, next.key, 0, &stored);
        assert_int_equal(stored.bound, has_peers ? BOUND_LOWER : BOUND_NONE);
        close_bench(self);
    }
}

static void a_cores_entry_replaces_a_bound_only_by_contradicting_it(void **state) {
    (void)state;
    enum { OLD = 1, NEW = 2, UPPER = BOUND_UPPER, LOWER = BOUND_LOWER, EXACT = BOUND_EXACT };
    /* The stored score is 0, and the core's entry counts as 6 plies deep. */
    static const struct {
        int old_bound, old_depth, bound, score;
        bool is_replaced;
        chess_move move;
    } cases[] = {
        {BOUND_NONE, 0, LOWER, -9, true, NEW}, {LOWER, 0, LOWER, -9, true, NEW},
        {UPPER, 3, LOWER, 1, true, NEW},       {UPPER, 3, LOWER, 0, false, NEW},
        {UPPER, 3, UPPER, -9, false, OLD},     {UPPER, 7, LOWER, 9, false, OLD},
        {LOWER, 3, UPPER, -1, true, OLD},      {LOWER, 3, UPPER, 0, false, OLD},
        {LOWER, 1, LOWER, 9, false, OLD},      {EXACT, 3, LOWER, 1, true, NEW},
        {EXACT, 3, UPPER, -1, true, OLD},      {EXACT, 3, LOWER, -9, false, OLD},
        {EXACT, 6, LOWER, 9, false, OLD},
    };
    bench *self = open_bench();
    for (int i = 0; i < COUNT_OF(cases); i++) {
        uint64_t key = 1 + (uint64_t)i;
        bool is_lower = cases[i].bound == LOWER, is_replaced = cases[i].is_replaced;
        hash_entry stored = {OLD, 0, 17, cases[i].old_depth, cases[i].old_bound, false};
        hash_table_clear(&self->tree.table);
        hash_table_store(&self->tree.table, key, 0, &stored);
        lanes_store(&self->ahead.lanes,
                    &(core_entry){key, .move = is_lower ? NEW : MOVE_NONE,
                                  .score = (int16_t)cases[i].score,
                                  .depth = (uint8_t)(6 + self->tree.numbers.core_depth_discount),
                                  .is_lower_bound = is_lower});
        hash_table_probe(&self->tree.table, key, 0, &stored);
        assert_int_equal(stored.bound, is_replaced ? cases[i].bound : cases[i].old_bound);
        assert_int_equal(stored.score, is_replaced ? cases[i].score : 0);
        assert_int_equal(stored.depth, is_replaced ? 6 : cases[i].old_depth);
        assert_int_equal(stored.move, cases[i].move);
        assert_int_equal(stored.eval, 17);
    }
    close_bench(self);
}

static void a_full_list_drops_the_node_that_left_the_line_first(void **state) {
    (void)state;
    static watch_list list;
    position pos = test_position(QUEEN_HANGS);
    for (pos.key = 1; pos.key <= WATCHED_NODES; pos.key++)
        watch_list_add(&list, &pos)->seen = pos.key == 7 ? 1 : 2;
    watch_list_add(&list, &pos);
    for (uint64_t key = 1; key <= pos.key; key++)
        assert_int_equal(watch_list_find(&list, key) == NULL, key == 7);
}

/* Whether the move loop would search `move`, given a verdict of -500 on every target. */
static bool is_searched(const game_state *game, const char *move, int alpha, uint64_t key) {
    static worker self;
    static node here;
    static root_choice root;
    bench *owner = open_bench();
    node_verdicts verdicts = {.key = key};
    for (int target = 0; target < SQUARES; target++)
        verdicts.by_target[target] = (verdict){-500, 9, MOVE_NONE};
    self.tree = &owner->tree;
    self.root = &root;
    root.move_count = movegen_all(&game->pos, root.moves);
    worker_enter_game(&self, game);
    node_begin(&here, &game->pos, 0, 5, NODE_PV);
    here.alpha = alpha;
    here.was_pv = false; /* so that it does not ask for others */
    here.verdicts = &verdicts;
    here.move_count = 1; /* the eldest is always searched */
    tree_open_view(&self, &game->pos, 0, &here.view);
    move_picker_start(&here.picker, &game->pos, &owner->tree.history, &here.view, &owner->tree.use,
                      &owner->tree.numbers, MOVE_NONE, MOVE_NONE);
    bool found = false;
    for (brother next; tree_next_brother(&self, &here, &next);)
        found |= next.move == test_move(&game->pos, move);
    close_bench(owner);
    return found;
}

static void a_verdict_spares_a_move_unless_it_draws_or_might_beat_alpha(void **state) {
    (void)state;
    game_state game;
    position start = test_position("6nk/8/8/8/8/8/6p1/1N4K1 w - - 0 1");
    game_start(&game, &start);
    const char *const moves[] = {"Nc3", "Nf6", "Nb1", "Ng8", "Nc3", "Nf6", "Nb1", "Ng8"};
    for (int i = 0; i < COUNT_OF(moves); i++)
        game_play(&game, test_move(&game.pos, moves[i]));
    assert_false(is_searched(&game, "Na3", -500, game.pos.key));
    assert_true(is_searched(&game, "Na3", -501, game.pos.key));
    assert_true(is_searched(&game, "Na3", -500, game.pos.key + 1));
    assert_true(is_searched(&game, "Nc3", -500, game.pos.key));

    start = test_position("6nk/8/8/8/8/8/6p1/6K1 w - - 0 1");
    game_start(&game, &start);
    assert_false(is_searched(&game, "Kf2", -500, game.pos.key));
    assert_true(is_searched(&game, "Kxg2", -500, game.pos.key));
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(worse_moves_are_settled_and_a_better_one_is_not),
        cmocka_unit_test(the_vote_is_sure_only_once_every_brother_falls_short),
        cmocka_unit_test(no_verdict_covers_a_move_that_its_job_left_out),
        cmocka_unit_test(verdicts_outlive_a_line_and_a_search_but_not_a_game),
        cmocka_unit_test(only_beside_other_ranks_are_verdicts_stored_as_entries),
        cmocka_unit_test(a_cores_entry_replaces_a_bound_only_by_contradicting_it),
        cmocka_unit_test(a_full_list_drops_the_node_that_left_the_line_first),
        cmocka_unit_test(a_verdict_spares_a_move_unless_it_draws_or_might_beat_alpha),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
