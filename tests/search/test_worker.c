/* One worker on a tree of its own, with no scheduler; and what trees on two hosts share. */
#include <stdlib.h>

#include "base/clock.h"
#include "chess/fen.h"
#include "search/parallel/hash_sharing.h"
#include "search/tree/tree.h"
#include "support/check.h"

enum { TABLE_BYTES = 1 << 20, HOSTS = 2 };

static const char MIDDLEGAME[] = "r1bq1rk1/pp2bppp/2n1pn2/2pp4/2PP4/2N1PN2/PP2BPPP/R1BQ1RK1 w - -";
static search_tree trees[HOSTS];
static worker self;
static root_choice choice;
static evaluator *eval;

static int open_all(void **state) {
    (void)state;
    eval_weights *weights = NULL;
    if (eval_weights_load(NULL, &weights, NULL) == STATUS_OK)
        eval = eval_create(weights);
    free(weights);
    return !eval;
}

static int close_all(void **state) {
    (void)state;
    eval_destroy(eval);
    return 0;
}

static void begin(const position *pos, const search_settings *settings) {
    static char memory[HOSTS][TABLE_BYTES];
    for (int host = 0; host < HOSTS; host++) {
        tree_begin(&trees[host], settings, hash_table_over(memory[host], TABLE_BYTES), eval, NULL);
        hash_table_clear(&trees[host].table);
    }
    game_state game;
    game_start(&game, pos);
    self = (worker){.tree = trees, .root = &choice};
    choice = (root_choice){0};
    choice.move_count = movegen_all(pos, choice.moves);
    worker_enter_game(&self, &game);
}

static void begin_as_usual(const position *pos) {
    search_settings settings = search_default_settings();
    begin(pos, &settings);
}

static int search(const position *pos, int depth) {
    self.root_depth = depth;
    return tree_search(&self, pos, 0, depth, -SCORE_INFINITE, SCORE_INFINITE, NODE_PV, MOVE_NONE);
}

static void nothing_recaptures_after_a_pass(void **state) {
    (void)state;
    position pos = test_position("r3k3/8/8/8/8/8/8/N3K3 w - -"), next;
    begin_as_usual(&pos);
    worker_pass(&self, &pos, 0, &next);
    assert_false(tree_recaptures(&self, 1, test_move(&next, "Rxa1")));
    pos = test_position("r3k3/8/8/8/8/1N6/8/4K3 w - -");
    begin_as_usual(&pos);
    worker_play(&self, &pos, 0, test_move(&pos, "Na1"), &next);
    assert_true(tree_recaptures(&self, 1, test_move(&next, "Rxa1")));
}

/* A guess leaves no evaluation in the table. */
static void an_evaluation_is_guessed_only_where_quiet_moves_are_futile(void **state) {
    (void)state;
    position pos = test_position(MIDDLEGAME), next;
    search_numbers usual = search_default_settings().numbers;
    int least_deficit = usual.guess_margin_after_quiet + usual.futility_base;
    for (int deficit = least_deficit - 1; deficit <= least_deficit; deficit++) {
        begin_as_usual(&pos);
        worker_play(&self, &pos, 0, test_move(&pos, "h3"), &next);
        int alpha = usual.guess_tempo + deficit;
        tree_search(&self, &next, 1, 1, alpha, alpha + 1, NODE_ALL, MOVE_NONE);
        hash_entry stored;
        tree_probe(&self, &next, 1, &stored);
        assert_int_equal(stored.eval == SCORE_NONE, deficit == least_deficit);
    }
}

static void each_root_move_is_charged_its_own_nodes(void **state) {
    (void)state;
    position pos = test_position("6k1/5ppp/8/3q4/8/8/5PPP/3Q2K1 w - -");
    begin_as_usual(&pos);
    choice.first_move = test_move(&pos, "h3");
    search(&pos, 7);
    uint64_t total = 0;
    for (int i = 0; i < choice.move_count; i++) {
        assert_true(*root_choice_nodes(&choice, choice.moves[i]) > 0);
        total += *root_choice_nodes(&choice, choice.moves[i]);
    }
    assert_int_equal(total, trees[0].counters.host_nodes);
    assert_int_equal(self.pv[0].moves[0], test_move(&pos, "Qxd5"));
}

static void any_numbers_within_their_ranges_give_a_legal_move(void **state) {
    (void)state;
    rng random = {2};
    for (int round = 0; round < test_cases(100); round++) {
        search_settings settings = search_default_settings();
        for (int i = 0; i < SEARCH_NUMBER_COUNT; i++) {
            const search_number *row = &search_number_table[i];
            const int choices[] = {row->min, row->usual, row->max};
            search_number_set(&settings.numbers, i, choices[rng_below(&random, 3)]);
        }
        position pos = test_random_game(&random, 250).pos;
        begin(&pos, &settings);
        for (int depth = 1; depth < 12 && trees[0].counters.host_nodes < 2000; depth++)
            assert_true(abs(search(&pos, depth)) <= SCORE_MATE);
        assert_true(choice.move_count == 0 || movegen_is_legal(&pos, self.pv[0].moves[0]));
    }
}

static const int host_leaders[] = {0, 1, 1};

static hash_sharing share_from(int rank) {
    static transport links[HOSTS];
    links[rank] = (transport){.rank = rank, .size = 3, .host_leaders = host_leaders};
    return hash_sharing_begin(&trees[rank], &links[rank], 0);
}

static int count_deep_entries(const search_tree *tree, int depth) {
    int count = 0;
    for (uint64_t i = 0; i < tree->table.bucket_count; i++)
        for (int way = 0; way < HASH_WAYS; way++)
            count += (uint8_t)(tree->table.buckets[i].data[way] >> 48) - 2 >= depth;
    return count;
}

static hash_sharing sender, receiver;

static void deliver(worker *unused) {
    (void)unused;
    hash_batch batch;
    if (hash_sharing_take_due(&sender, sender.sent_ns + NS_PER_SECOND, &batch))
        hash_sharing_receive(&receiver, &batch);
}

/* ProbCut is made eager, since its bounds take a path of their own to the table. */
static void every_deep_bound_reaches_the_other_host(void **state) {
    (void)state;
    position pos = test_position(MIDDLEGAME);
    search_settings settings = search_default_settings();
    settings.numbers.probcut_margin = 2;
    settings.numbers.sharing_min_depth = 1;
    begin(&pos, &settings);
    sender = share_from(0);
    receiver = share_from(1);
    trees[0].helpers.end_turn = deliver;
    trees[0].turn_end_nodes = 0;
    for (int depth = 1; depth <= 9; depth++)
        search(&pos, depth);
    deliver(NULL);
    assert_true(count_deep_entries(&trees[0], 2) > 200);
    /* The sender may since have put a shallower entry in place of one that it sent. */
    for (uint64_t i = 0; i < trees[0].table.bucket_count; i++) {
        const hash_bucket *own = &trees[0].table.buckets[i], *other = &trees[1].table.buckets[i];
        for (int way = 0; way < HASH_WAYS; way++) {
            uint64_t data = own->data[way];
            bool has_arrived = (uint8_t)(data >> 48) - 2 < 1;
            for (int k = 0; k < HASH_WAYS; k++)
                has_arrived |=
                    (uint32_t)(other->check[k] ^ other->data[k] ^ other->data[k] >> 32) ==
                    (uint32_t)(own->check[way] ^ data ^ data >> 32);
            assert_true(has_arrived);
        }
    }
    assert_int_equal(trees[1].outbox.count, 0);
}

static void an_entry_goes_once_to_each_other_host_and_keeps_its_meaning(void **state) {
    (void)state;
    position pos = fen_start_position();
    begin_as_usual(&pos);
    sender = share_from(0);
    receiver = share_from(1);
    assert_true(hash_sharing_sends_to(&sender, 1) && hash_sharing_sends_to(&receiver, 0));
    assert_false(hash_sharing_sends_to(&sender, 2) || hash_sharing_sends_to(&receiver, 2));
    hash_entry win = {7, SCORE_TABLE_WIN - 9, -30, 6, BOUND_LOWER, true}, found;
    hash_entry deeper = {8, 1, 2, 7, BOUND_UPPER, false},
               shallow = {9, 1, 2, 3, BOUND_EXACT, false};
    tree_store(&trees[0], 1, 5, &win, FOUND_HERE);
    tree_store(&trees[0], 2, 5, &win, FOUND_HERE);
    tree_store(&trees[0], 3, 5, &shallow, FOUND_HERE);
    tree_store(&trees[1], 2, 5, &deeper, FOUND_HERE);
    hash_batch batch;
    assert_false(hash_sharing_take_due(&sender, 0, &batch));
    deliver(NULL);
    assert_int_equal(receiver.entries_received, 2);
    hash_table_probe(&trees[1].table, 1, 2, &found);
    assert_true(found.move == 7 && found.score == SCORE_TABLE_WIN - 6 && found.eval == -30 &&
                found.depth == 6 && found.bound == BOUND_LOWER && found.was_pv);
    hash_table_probe(&trees[1].table, 2, 2, &found);
    assert_int_equal(found.move, deeper.move);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(nothing_recaptures_after_a_pass),
        cmocka_unit_test(an_evaluation_is_guessed_only_where_quiet_moves_are_futile),
        cmocka_unit_test(each_root_move_is_charged_its_own_nodes),
        cmocka_unit_test(any_numbers_within_their_ranges_give_a_legal_move),
        cmocka_unit_test(every_deep_bound_reaches_the_other_host),
        cmocka_unit_test(an_entry_goes_once_to_each_other_host_and_keeps_its_meaning),
    };
    return cmocka_run_group_tests(tests, open_all, close_all);
}
