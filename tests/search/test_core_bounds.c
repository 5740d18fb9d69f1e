/* The cores' bounds, beside a position's own entry. */
#include "search/tree/core_bounds.h"
#include "support/check.h"

#define KEY 0x9e3779b97f4a7c15

static const hash_entry NO_ENTRY = {.score = SCORE_NONE, .eval = SCORE_NONE, .depth = -1};

static hash_table empty_table(void) {
    static _Alignas(HASH_BUCKET_BYTES) char memory[64 * HASH_BUCKET_BYTES];
    hash_table table = hash_table_over(memory, sizeof memory);
    hash_table_clear(&table);
    return table;
}

static hash_entry bound_at(score_bound bound, int score, int depth) {
    return (hash_entry){.score = score, .eval = SCORE_NONE, .depth = depth, .bound = bound};
}

static void keep(hash_table *table, score_bound bound, int score, int depth) {
    hash_entry entry = bound_at(bound, score, depth);
    core_bounds_store(table, KEY, &entry);
}

static int probe(const hash_table *table, int depth, int beta) {
    return core_bounds_probe(table, KEY, &NO_ENTRY, depth, beta);
}

static void both_bounds_and_the_positions_entry_are_kept_apart(void **state) {
    (void)state;
    hash_table table = empty_table();
    hash_entry own = bound_at(BOUND_EXACT, 15, 2), found;
    keep(&table, BOUND_LOWER, 10, 8);
    hash_table_store(&table, KEY, 0, &own);
    keep(&table, BOUND_UPPER, 30, 9);

    hash_table_probe(&table, KEY, 0, &found);
    assert_true(found.bound == BOUND_EXACT && found.score == 15 && found.depth == 2);
    assert_int_equal(probe(&table, 8, 10), 10);
    assert_int_equal(probe(&table, 9, 10), SCORE_NONE);
    assert_int_equal(probe(&table, 8, 11), SCORE_NONE);
    assert_int_equal(probe(&table, 8, 30), SCORE_NONE);
    assert_int_equal(probe(&table, 9, 31), 30);
    assert_int_equal(probe(&table, 10, 31), SCORE_NONE);
}

static void a_slightly_deeper_bound_does_not_replace_a_much_tighter_one(void **state) {
    (void)state;
    for (int sign = -1; sign <= 1; sign += 2) {
        hash_table table = empty_table();
        score_bound bound = sign > 0 ? BOUND_LOWER : BOUND_UPPER;
        keep(&table, bound, sign * 50, 8);
        keep(&table, bound, sign * 20, 9);
        assert_int_equal(probe(&table, 8, 0), sign * 50);
        keep(&table, bound, sign * 48, 9);
        assert_int_equal(probe(&table, 9, 0), sign * 48);
    }
}

static void of_two_bounds_that_disagree_the_deeper_counts(void **state) {
    (void)state;
    for (int depth = 7; depth <= 9; depth++) {
        hash_table table = empty_table();
        keep(&table, BOUND_LOWER, 40, 8);
        keep(&table, BOUND_UPPER, -40, depth);
        assert_int_equal(probe(&table, 5, 0), depth < 8 ? 40 : depth > 8 ? -40 : SCORE_NONE);
    }
}

static void the_hosts_entry_overrules_a_bound_unless_it_is_far_too_shallow(void **state) {
    (void)state;
    hash_table table = empty_table();
    keep(&table, BOUND_LOWER, 40, 12);
    hash_entry against = bound_at(BOUND_UPPER, -5, 7), silent = bound_at(BOUND_LOWER, -5, 9);
    assert_int_equal(core_bounds_probe(&table, KEY, &against, 10, 0), SCORE_NONE);
    assert_int_equal(core_bounds_probe(&table, KEY, &against, 11, 0), 40);
    assert_int_equal(core_bounds_probe(&table, KEY, &silent, 10, 0), 40);
}

static void true_bounds_never_settle_a_search_wrongly(void **state) {
    (void)state;
    rng random = {1};
    int settled = 0;
    for (int round = 0; round < 1000; round++) {
        hash_table table = empty_table();
        int truth = rng_between(&random, -300, 300), deepest = 0;
        for (int i = 0; i < 6; i++) {
            int error = rng_between(&random, -60, 60), depth = rng_between(&random, 1, 20);
            keep(&table, error < 0 ? BOUND_LOWER : BOUND_UPPER, truth + error, depth);
            deepest = depth > deepest ? depth : deepest;
            int beta = truth + rng_between(&random, -80, 80), asked = rng_between(&random, 1, 20);
            int score = probe(&table, asked, beta);
            if (score == SCORE_NONE)
                continue;
            assert_true(asked <= deepest);
            assert_true(score >= beta ? truth >= score : truth <= score);
            settled++;
        }
    }
    assert_true(settled > 1000);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(both_bounds_and_the_positions_entry_are_kept_apart),
        cmocka_unit_test(a_slightly_deeper_bound_does_not_replace_a_much_tighter_one),
        cmocka_unit_test(of_two_bounds_that_disagree_the_deeper_counts),
        cmocka_unit_test(the_hosts_entry_overrules_a_bound_unless_it_is_far_too_shallow),
        cmocka_unit_test(true_bounds_never_settle_a_search_wrongly),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
