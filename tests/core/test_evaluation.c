/* The core's evaluation. That the RTL computes the same is for `verify` to show. */
#include <string.h>

#include "base/util.h"
#include "core/random_jobs.h"
#include "support/check.h"

/* How often the mover has a feature, less how often the other side has. */
static int count(const char *fen, int index) {
    position pos = test_position(fen);
    core_features features;
    core_eval_features(&pos, &features);
    int total = 0;
    for (int i = 0; i < features.length; i++)
        total += features.items[i].index == index ? features.items[i].count : 0;
    return total;
}

static void features_mean_what_their_names_say(void **state) {
    (void)state;
    const char *pawns = "7k/8/2n5/2P5/8/P7/P3PP2/7K w - - 0 1";
    assert_int_equal(count(pawns, CORE_ISOLATED), 2);
    assert_int_equal(count(pawns, CORE_DOUBLED), 1);
    assert_int_equal(count(pawns, CORE_CONNECTED), 2);
    assert_int_equal(count(pawns, CORE_PASSED + 3), 1);
    assert_int_equal(count(pawns, CORE_PASSED + 2), 0);
    assert_int_equal(count(pawns, CORE_PASSED_BLOCKED), 1);
    assert_int_equal(count(pawns, CORE_MATERIAL + KNIGHT), -1);

    const char *king = "qk6/8/8/8/7p/6P1/5P2/RBB3K1 w - - 0 1";
    assert_int_equal(count(king, CORE_SHIELD_NEAR + 3), 1);
    assert_int_equal(count(king, CORE_SHIELD_FAR + 3), 1);
    assert_int_equal(count(king, CORE_KING_OPEN_FILES + 3), 1);
    assert_int_equal(count(king, CORE_KING_OPEN_FILES + 2), -1);
    assert_int_equal(count(king, CORE_PAWN_STORM + 1), 1);
    assert_int_equal(count(king, CORE_PASSED + 1), 0);
    assert_int_equal(count(king, CORE_BISHOP_PAIR), 1);
    assert_int_equal(count(king, CORE_ROOK_OPEN_FILE), 1);
    assert_int_equal(count(king, CORE_TEMPO), 1);
}

/* What the neurons give for one colour, written from docs/core.md. */
static int network_half(const core_weights *weights, const position *pos, int color) {
    int total = 0, bucket = (bb_count(position_occupied(pos)) - 1) / 4 % 8;
    for (int neuron = 0; neuron < CORE_NEURONS; neuron++) {
        int sum = 0;
        for (int square = 0; square < SQUARES; square++) {
            int piece = pos->board[square];
            int row = (piece_color(piece) != color) * 384 + piece_type(piece) * 64;
            sum += piece == NO_PIECE
                       ? 0
                       : weights->neurons[row + square_relative(color, square)][neuron];
        }
        int level = clamp_int((sum + 1024 + 160) % 256 - 160, 0, 63);
        total += level * level / 32 * weights->outputs[bucket][color != pos->side][neuron / 8];
    }
    return total;
}

static void attack_features_read_the_board(void **state) {
    (void)state;
    /* The knight reaches c3 and a3, as a pawn holds d2; the pawn on e4 forks two rooks. */
    const char *fork = "6k1/8/8/3r1r2/4P3/8/3P4/1N4K1 w - - 0 1";
    assert_int_equal(count(fork, CORE_KNIGHTS + (2 | 1 << 4 | 2 << 6)), 1);
    assert_int_equal(count(fork, CORE_THREATS + (2 | 256)), 1);
    assert_int_equal(count(fork, CORE_FORCES + (1 | 6 << 4)), 1);
    /* The passed pawn on e4 stops on e5, four steps from its king and three from the other. */
    assert_int_equal(count(fork, CORE_RACE + (4 << 6 | 4 << 3 | 3)), 1);
}

static void the_score_is_its_features_and_is_colour_blind(void **state) {
    (void)state;
    for (uint64_t seed = 0; seed < 500; seed++) {
        random_jobs source;
        core_job job;
        random_jobs_start(&source, seed);
        random_jobs_next(&source, &job);
        core_features features;
        core_eval_features(&job.pos, &features);
        memset(source.weights.scale, seed % 2 ? 0 : -64, sizeof source.weights.scale);
        int blend = network_half(&source.weights, &job.pos, WHITE) +
                    network_half(&source.weights, &job.pos, BLACK);
        for (int i = 0; i < features.length; i++) {
            core_weight weight = source.weights.weight[features.items[i].index];
            blend += features.items[i].count *
                     (weight.mg * features.phase + weight.eg * (CORE_PHASE_MAX - features.phase));
        }
        int score = core_eval(&source.weights, &job.pos);
        assert_int_equal(score, clamp_int(blend >> 5, -8192, 8191) >> (seed % 2 ? 0 : 1));

        position flipped;
        position_flip(&job.pos, &flipped);
        assert_int_equal(core_eval(&source.weights, &flipped), score);
    }
}

static void no_table_entry_overflows(void **state) {
    (void)state;
    core_weights weights;
    for (int i = 0; i < CORE_WEIGHT_COUNT; i++)
        weights.weight[i] = (core_weight){CORE_WEIGHT_MAX, -CORE_WEIGHT_MAX};
    for (int table = 0; table < CORE_TABLES; table++) {
        for (int address = 0; address < CORE_TABLE_ENTRIES; address++) {
            core_weight entry = core_table_entry(&weights, table, address);
            assert_true(entry.mg >= 0 && entry.mg % CORE_WEIGHT_MAX == 0 && entry.eg == -entry.mg);
        }
    }
}

static void the_groups_cover_the_weights(void **state) {
    (void)state;
    int next = 0;
    for (int i = 0; i < CORE_GROUP_COUNT; i++) {
        assert_int_equal(core_weight_groups[i].first, next);
        next += core_weight_groups[i].count;
    }
    assert_int_equal(next, CORE_WEIGHT_COUNT);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(features_mean_what_their_names_say),
        cmocka_unit_test(the_score_is_its_features_and_is_colour_blind),
        cmocka_unit_test(attack_features_read_the_board),
        cmocka_unit_test(no_table_entry_overflows),
        cmocka_unit_test(the_groups_cover_the_weights),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
