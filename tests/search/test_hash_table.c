#include "search/tree/hash_table.h"
#include "support/check.h"

/* One bucket, so that every key competes for it. */
static hash_table tiny_table(void) {
    static _Alignas(HASH_BUCKET_BYTES) char memory[HASH_BUCKET_BYTES];
    hash_table table = hash_table_over(memory, sizeof memory);
    hash_table_clear(&table);
    return table;
}

static hash_entry probe(const hash_table *table, uint64_t key, int ply) {
    hash_entry entry;
    hash_table_probe(table, key, ply, &entry);
    return entry;
}

static void store(hash_table *table, uint64_t key, int depth) {
    hash_table_store(table, key, 0, &(hash_entry){1, 0, 0, depth, BOUND_LOWER, false});
}

static void every_field_comes_back(void **state) {
    (void)state;
    hash_table table = tiny_table();
    rng random = {1};
    for (int i = 0; i < 10000; i++, table.generation++) {
        uint64_t key = rng_next(&random);
        hash_entry given = {(chess_move)rng_next(&random),
                            rng_between(&random, -SCORE_EVAL_MAX, SCORE_EVAL_MAX),
                            rng_between(&random, -SCORE_EVAL_MAX, SCORE_EVAL_MAX),
                            rng_between(&random, -1, PLY_MAX),
                            rng_below(&random, 4),
                            i % 2};
        assert_int_equal(probe(&table, key, 0).bound, BOUND_NONE);
        hash_table_store(&table, key, 3, &given);
        hash_entry found = probe(&table, key, 9);
        assert_true(found.move == given.move && found.score == given.score &&
                    found.eval == given.eval && found.depth == given.depth &&
                    found.bound == given.bound && found.was_pv == given.was_pv);
    }
}

static void an_evaluation_and_a_bound_do_not_erase_each_other(void **state) {
    (void)state;
    hash_table table = tiny_table();
    hash_table_store(&table, 7, 0, &(hash_entry){5, 40, SCORE_NONE, 1, BOUND_LOWER, true});
    hash_table_store(&table, 7, 0, &(hash_entry){MOVE_NONE, SCORE_NONE, 33, -1, BOUND_NONE, false});
    hash_entry found = probe(&table, 7, 0);
    assert_true(found.move == 5 && found.score == 40 && found.eval == 33 && found.depth == 1 &&
                found.bound == BOUND_LOWER && found.was_pv);
    hash_table_store(&table, 7, 0, &(hash_entry){6, 50, SCORE_NONE, 2, BOUND_EXACT, false});
    assert_true(probe(&table, 7, 0).eval == 33 && probe(&table, 7, 0).score == 50);
}

static void a_mate_keeps_its_distance_from_the_position(void **state) {
    (void)state;
    hash_table table = tiny_table();
    for (int sign = -1; sign <= 1; sign += 2) {
        hash_entry mate = {1, sign * (SCORE_MATE - 10), 0, 5, BOUND_EXACT, false};
        hash_table_store(&table, 7, 6, &mate);
        assert_int_equal(probe(&table, 7, 2).score, sign * (SCORE_MATE - 6));
    }
}

static void a_deep_entry_outlasts_shallow_ones_until_it_is_old(void **state) {
    (void)state;
    hash_table table = tiny_table();
    store(&table, 1, 20);
    store(&table, 1, 2);
    for (uint64_t key = 2; key < 100; key++)
        store(&table, key, 3);
    assert_int_equal(probe(&table, 1, 0).depth, 20);
    table.generation += 10;
    for (uint64_t key = 100; key < 100 + HASH_WAYS; key++)
        store(&table, key, 3);
    assert_int_equal(probe(&table, 1, 0).bound, BOUND_NONE);
}

static void a_half_written_entry_is_a_miss(void **state) {
    (void)state;
    hash_table table = tiny_table();
    store(&table, 1, 20);
    for (int way = 0; way < HASH_WAYS; way++)
        table.buckets[0].data[way] += table.buckets[0].data[way] ? 1 : 0;
    assert_int_equal(probe(&table, 1, 0).bound, BOUND_NONE);
}

static void keys_reach_the_end_of_a_table_of_a_terabyte(void **state) {
    (void)state;
    hash_table table = tiny_table();
    table.bucket_count = UINT64_C(1) << 34;
    assert_true(hash_table_bucket(&table, UINT64_MAX) - table.buckets ==
                (ptrdiff_t)table.bucket_count - 1);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_field_comes_back),
        cmocka_unit_test(an_evaluation_and_a_bound_do_not_erase_each_other),
        cmocka_unit_test(a_mate_keeps_its_distance_from_the_position),
        cmocka_unit_test(a_deep_entry_outlasts_shallow_ones_until_it_is_old),
        cmocka_unit_test(a_half_written_entry_is_a_miss),
        cmocka_unit_test(keys_reach_the_end_of_a_table_of_a_terabyte),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
