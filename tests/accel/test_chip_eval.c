/* The chip's evaluation. That the RTL computes the same is for `verify` to show. */
#include "accel/random_jobs.h"
#include "base/util.h"
#include "support/check.h"

/* How often the mover has a feature, less how often the other side has. */
static int count(const char *fen, int index) {
    position pos = test_position(fen);
    chip_features features;
    chip_eval_features(&pos, &features);
    int total = 0;
    for (int i = 0; i < features.length; i++)
        total += features.items[i].index == index ? features.items[i].count : 0;
    return total;
}

static void features_mean_what_their_names_say(void **state) {
    (void)state;
    const char *pawns = "7k/8/2n5/2P5/8/P7/P3PP2/7K w - - 0 1";
    assert_int_equal(count(pawns, CHIP_ISOLATED), 2);
    assert_int_equal(count(pawns, CHIP_DOUBLED), 1);
    assert_int_equal(count(pawns, CHIP_CONNECTED), 2);
    assert_int_equal(count(pawns, CHIP_PASSED + 3), 1);
    assert_int_equal(count(pawns, CHIP_PASSED + 2), 0);
    assert_int_equal(count(pawns, CHIP_PASSED_BLOCKED), 1);
    assert_int_equal(count(pawns, CHIP_MATERIAL + KNIGHT), -1);

    const char *king = "qk6/8/8/8/7p/6P1/5P2/RBB3K1 w - - 0 1";
    assert_int_equal(count(king, CHIP_SHIELD_NEAR + 3), 1);
    assert_int_equal(count(king, CHIP_SHIELD_FAR + 3), 1);
    assert_int_equal(count(king, CHIP_KING_OPEN_FILES + 3), 1);
    assert_int_equal(count(king, CHIP_KING_OPEN_FILES + 2), -1);
    assert_int_equal(count(king, CHIP_PAWN_STORM + 1), 1);
    assert_int_equal(count(king, CHIP_PASSED + 1), 0);
    assert_int_equal(count(king, CHIP_BISHOP_PAIR), 1);
    assert_int_equal(count(king, CHIP_ROOK_OPEN_FILE), 1);
    assert_int_equal(count(king, CHIP_TEMPO), 1);
}

static void the_score_is_its_features_and_is_colour_blind(void **state) {
    (void)state;
    for (uint64_t seed = 0; seed < 500; seed++) {
        random_jobs source;
        accel_job job;
        random_jobs_start(&source, seed);
        random_jobs_next(&source, &job);
        chip_features features;
        chip_eval_features(&job.pos, &features);
        int blend = 0;
        for (int i = 0; i < features.length; i++) {
            chip_weight weight = source.weights.weight[features.items[i].index];
            blend += features.items[i].count *
                     (weight.mg * features.phase + weight.eg * (CHIP_PHASE_MAX - features.phase));
        }
        int score = chip_eval(&source.weights, &job.pos);
        assert_int_equal(score, clamp_int(blend >> 5, -SCORE_EVAL_MAX, SCORE_EVAL_MAX));

        position flipped;
        position_flip(&job.pos, &flipped);
        assert_int_equal(chip_eval(&source.weights, &flipped), score);
    }
}

static void no_table_entry_overflows(void **state) {
    (void)state;
    chip_weights weights;
    for (int i = 0; i < CHIP_WEIGHT_COUNT; i++)
        weights.weight[i] = (chip_weight){CHIP_WEIGHT_MAX, -CHIP_WEIGHT_MAX};
    for (int table = 0; table < CHIP_TABLES; table++) {
        for (int address = 0; address < CHIP_TABLE_ENTRIES; address++) {
            chip_weight entry = chip_table_entry(&weights, table, address);
            assert_true(entry.mg >= 0 && entry.mg % CHIP_WEIGHT_MAX == 0 && entry.eg == -entry.mg);
        }
    }
}

static void the_groups_cover_the_weights(void **state) {
    (void)state;
    int next = 0;
    for (int i = 0; i < CHIP_GROUP_COUNT; i++) {
        assert_int_equal(chip_weight_groups[i].first, next);
        next += chip_weight_groups[i].count;
    }
    assert_int_equal(next, CHIP_WEIGHT_COUNT);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(features_mean_what_their_names_say),
        cmocka_unit_test(the_score_is_its_features_and_is_colour_blind),
        cmocka_unit_test(no_table_entry_overflows),
        cmocka_unit_test(the_groups_cover_the_weights),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
