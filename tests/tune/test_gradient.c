/* The trainer's gradient against the slope of a plain, real-valued copy of the network; and the
 * file of labels. */
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "chess/movegen.h"
#include "eval/network/sums.h"
#include "support/check.h"
#include "tune/network/gradient.h"
#include "tune/network/learner.h"

typedef struct {
    label_family family;
    position members[FAMILY_MAX];
} sample;

static void draw_sample(rng *random, sample *drawn) {
    position parent;
    chess_move moves[MOVES_MAX];
    int count;
    do
        parent = test_random_game(random, 200).pos;
    while ((count = movegen_all(&parent, moves)) == 0);
    label_family_start(&drawn->family, &parent);
    for (int i = 0; i < min_int(count, FAMILY_MAX); i++) {
        position_play(&parent, moves[i], &drawn->members[i]);
        label_family_add(&drawn->family, &drawn->members[i], rng_between(random, 200, 500));
    }
}

static double plain_score_cp(network_shape shape, const double *weights, const position *pos) {
    int output = network_output_for(bb_count(position_occupied(pos)));
    double total = weights[learner_output_biases_at(shape) + (size_t)output];
    for (int side = 0; side < COLORS; side++) {
        int view = network_view(shape, side, position_king(pos, side));
        const double *last = weights + learner_output_at(shape, output);
        for (size_t i = 0; i < (size_t)shape.width; i++) {
            double sum = weights[learner_row_at(shape, network_bias_row(shape)) + i];
            for (bitboard men = position_occupied(pos); men;) {
                int square = bb_pop(&men);
                int row = network_input(view, side, pos->board[square], square);
                sum += weights[learner_row_at(shape, row) + i];
            }
            total += pow(fmin(fmax(sum, 0), 1), 2) * last[(side != pos->side) * shape.width + i];
        }
    }
    return total * NETWORK_OUTPUT_CP;
}

static double share(double score_cp) {
    return 0.5 + 0.5 * score_cp / hypot(score_cp, 376);
}

static double plain_squares(network_shape shape, const double *weights, const sample *drawn) {
    double squares = 0;
    for (int i = 0; i < drawn->family.count; i++)
        squares += pow(share(plain_score_cp(shape, weights, &drawn->members[i])) -
                           share(drawn->family.labels[i].score_cp),
                       2);
    return squares;
}

static void the_gradient_is_the_slope_of_the_error(void **state) {
    (void)state;
    const network_shape shape = {32, 16, 4};
    learner pupil;
    assert_true(learner_open(&pupil, shape, 1));
    double *weights = calloc(pupil.gradient_count, sizeof *weights);
    float *gradient = calloc(pupil.gradient_count, sizeof *gradient);
    for (size_t i = 0; i < learner_output_biases_at(shape); i++)
        weights[i] = pupil.net->rows[i] / (i < learner_output_at(shape, 0) ? 255.0 : 64.0);
    rng random = {3};
    static sample drawn;
    int steep = 0;
    for (int family = 0; family < 12; family++) {
        draw_sample(&random, &drawn);
        memset(gradient, 0, pupil.gradient_count * sizeof *gradient);
        double squares = gradient_add_family(pupil.net, &drawn.family, gradient);
        double in_play = 0;
        for (int i = 0; i < drawn.family.count; i++)
            in_play += pow(share(network_evaluate_afresh(pupil.net, &drawn.members[i])) -
                               share(drawn.family.labels[i].score_cp),
                           2);
        test_assert_near(squares, in_play, 1e-5 * in_play);
        for (size_t i = 0; i < pupil.gradient_count; i++) {
            if (rng_below(&random, gradient[i] != 0 ? 60 : 20000))
                continue;
            /* From the side on which a neuron at exactly 1 stays clipped. */
            const double nudge = 1e-7;
            double before = plain_squares(shape, weights, &drawn), kept = weights[i];
            weights[i] += nudge;
            double slope = (plain_squares(shape, weights, &drawn) - before) / nudge;
            weights[i] = kept;
            test_assert_near(gradient[i], slope, 1e-4 + 0.02 * fabs(slope));
            steep += fabs(slope) > 0.005;
        }
    }
    assert_true(steep > 50);
    free(gradient);
    free(weights);
    learner_close(&pupil);
}

static void a_family_comes_back_from_its_bytes(void **state) {
    (void)state;
    rng random = {4};
    static sample drawn;
    for (int round = 0; round < 300; round++) {
        draw_sample(&random, &drawn);
        uint8_t bytes[FAMILY_BYTES_MAX];
        size_t length = label_family_pack(&drawn.family, bytes);
        label_family read;
        assert_int_equal(label_family_unpack(bytes, length - 1, &read), 0);
        assert_int_equal(label_family_unpack(bytes, length, &read), length);
        assert_int_equal(read.count, drawn.family.count);
        for (int i = 0; i < read.count; i++) {
            uint8_t board[SQUARES];
            memcpy(board, read.board, sizeof board);
            for (int k = 0; k < read.labels[i].change_count; k++)
                board[read.labels[i].changes[k].square] = read.labels[i].changes[k].piece;
            assert_memory_equal(board, drawn.members[i].board, sizeof board);
            assert_int_equal(read.labels[i].side, drawn.members[i].side);
            assert_int_equal(read.labels[i].score_cp, drawn.family.labels[i].score_cp);
        }
    }
}

/* The sanitizers watch that whatever is accepted can be trained on. */
static void damaged_families_are_refused_or_harmless(void **state) {
    (void)state;
    learner pupil;
    assert_true(learner_open(&pupil, (network_shape){32, 8, 8}, 1));
    float *gradient = calloc(pupil.gradient_count, sizeof *gradient);
    rng random = {5};
    static sample drawn;
    int refused = 0;
    for (int round = 0; round < 2000; round++) {
        if (round % 20 == 0)
            draw_sample(&random, &drawn);
        uint8_t bytes[FAMILY_BYTES_MAX];
        size_t length = label_family_pack(&drawn.family, bytes);
        bytes[rng_below(&random, (int)length)] = (uint8_t)rng_next(&random);
        label_family read;
        if (label_family_unpack(bytes, length, &read) == 0)
            refused++;
        else
            assert_true(isfinite(gradient_add_family(pupil.net, &read, gradient)));
    }
    assert_in_range(refused, 200, 1800);
    free(gradient);
    learner_close(&pupil);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_gradient_is_the_slope_of_the_error),
        cmocka_unit_test(a_family_comes_back_from_its_bytes),
        cmocka_unit_test(damaged_families_are_refused_or_harmless),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
