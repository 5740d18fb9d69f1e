/* The network in play, on every instruction set that this processor has, against a count written
 * from docs/network.md. */
#include <string.h>

#include "chess/chess960.h"
#include "chess/fen.h"
#include "chess/movegen.h"
#include "eval/network/file.h"
#include "eval/network/sums.h"
#include "support/check.h"

enum { WORKERS = 3, PATH_PLIES = 40, POSITIONS = 100000 };

/* Any weights at all, so that the sums and the total wrap round. */
static network *random_network(network_shape shape, int most, rng *random) {
    network *net = network_create(shape);
    assert_non_null(net);
    net->checksum = (uint32_t)rng_next(random);
    for (int16_t *weight = net->rows; weight < net->output_weights; weight++)
        *weight = (int16_t)rng_between(random, -most, most);
    for (int i = 0; i < NETWORK_OUTPUTS * COLORS * shape.width; i++)
        net->output_weights[i] = (int16_t)rng_between(random, INT8_MIN, INT8_MAX);
    for (int i = 0; i < NETWORK_OUTPUTS; i++)
        net->output_biases[i] = rng_between(random, -1000000, 1000000);
    return net;
}

static int zone_of(int zones, int file, int row) {
    int of_eight = row < 3 ? 2 * row + file / 2 : row == 3 ? 6 : 7;
    int of_four = row == 0 ? file / 2 : row == 1 ? 2 : 3;
    return zones == 8 ? of_eight : zones == 4 ? of_four : zones == 2 && row > 0;
}

static void count_sums(const network *net, const position *pos, int side, int16_t *sums) {
    size_t width = (size_t)net->shape.width;
    int king = position_king(pos, side);
    int mirror = king % 8 > 3 ? 7 : 0, turn = side == BLACK ? 56 : 0;
    int zone = zone_of(net->shape.zones, (king ^ mirror) % 8, (king ^ turn) / 8);
    memcpy(sums, net->rows + (size_t)net->shape.zones * 768 * width, width * sizeof *sums);
    for (int square = 0; square < SQUARES; square++) {
        int piece = pos->board[square];
        if (piece == NO_PIECE)
            continue;
        int man = 2 * piece_type(piece) + (piece_color(piece) != side);
        const int16_t *row =
            net->rows + (size_t)(zone * 768 + man * 64 + (square ^ mirror ^ turn)) * width;
        for (size_t i = 0; i < width; i++)
            sums[i] = (int16_t)(sums[i] + row[i]);
    }
}

static int count_score(const network *net, const position *pos,
                       int16_t sums[COLORS][NETWORK_WIDTH_MAX]) {
    int width = net->shape.width, output = (bb_count(position_occupied(pos)) - 1) / 4;
    int64_t one = net->shape.weight_bits == 8 ? 127 : 255, total = 0;
    for (int i = 0; i < 2 * width; i++) {
        int64_t on = clamp_int(sums[pos->side ^ (i >= width)][i % width], 0, (int)one);
        total += on * on * net->output_weights[output * 2 * width + i];
    }
    int64_t score = ((int64_t)(int32_t)total + net->output_biases[output]) * 3 / (one * one);
    return clamp_int((int)score, -SCORE_EVAL_MAX, SCORE_EVAL_MAX);
}

typedef struct {
    const network_kernels *kernels[NETWORK_KERNELS_MAX];
    int kernel_count;
    network_sums *sums[NETWORK_KERNELS_MAX][WORKERS];
    int kinds_seen[MOVE_PROMOTE_QUEEN + 1], passes, tasks;
} trial;

static void compare(trial *run, const network *net, int worker, const position *path, int ply) {
    const position *pos = &path[ply];
    int16_t expected[COLORS][NETWORK_WIDTH_MAX];
    count_sums(net, pos, WHITE, expected[WHITE]);
    count_sums(net, pos, BLACK, expected[BLACK]);
    int score = count_score(net, pos, expected);
    for (int k = 0; k < run->kernel_count; k++) {
        network_sums *sums = run->sums[k][worker];
        bool agrees = network_evaluate(sums, net, pos, ply ? pos - 1 : NULL, ply) == score;
        for (int side = 0; side < COLORS; side++)
            agrees &= memcmp(network_sums_at(sums, ply, side), expected[side],
                             (size_t)net->shape.width * sizeof(int16_t)) == 0;
        char fen[FEN_MAX_BYTES];
        if (!agrees) {
            fen_format(pos, fen);
            fail_msg("%s differs on %s", run->kernels[k]->name, fen);
        }
    }
}

/* Special moves are rare, so they are favoured. */
static chess_move draw_move(const position *pos, rng *random) {
    chess_move moves[MOVES_MAX];
    int count = movegen_all(pos, moves);
    for (int i = 0; i < count; i++)
        if (move_kind(moves[i]) != MOVE_NORMAL && rng_below(random, 3) == 0)
            return moves[i];
    return count ? moves[rng_below(random, count)] : MOVE_NONE;
}

/* Goes up and down a tree as a search does. Some nodes are not evaluated, and at times another
 * worker, which has been elsewhere, takes the path over. */
static void wander(trial *run, const network *net, int positions, rng *random) {
    position path[PATH_PLIES + 1];
    for (int ply = 0, worker = 0, steps = 0; positions > 0; steps++) {
        if (steps % 300 == 0) {
            ply = 0;
            path[0] = rng_below(random, 4) ? test_random_game(random, 200).pos
                                           : chess960_start(rng_below(random, 960));
        } else {
            if (ply == PATH_PLIES || rng_below(random, 6) == 0)
                ply -= rng_below(random, min_int(ply, 8) + 1);
            chess_move move = ply < PATH_PLIES ? draw_move(&path[ply], random) : MOVE_NONE;
            if (!move)
                continue;
            if (!path[ply].checkers && rng_below(random, 12) == 0) {
                position_pass(&path[ply], &path[ply + 1]);
                run->passes++;
            } else {
                position_play(&path[ply], move, &path[ply + 1]);
                run->kinds_seen[move_kind(move)]++;
            }
            ply++;
        }
        if (rng_below(random, 20) == 0) {
            worker = (worker + 1) % WORKERS;
            run->tasks++;
        }
        if (rng_below(random, 4)) {
            compare(run, net, worker, path, ply);
            positions--;
        }
    }
}

static void incremental_sums_equal_a_fresh_count(void **state) {
    (void)state;
    rng random = {1};
    trial run = {0};
    run.kernel_count = network_kernels_list(run.kernels);
    for (int k = 0; k < run.kernel_count; k++) {
        print_message("with %s\n", run.kernels[k]->name);
        for (int worker = 0; worker < WORKERS; worker++)
            run.sums[k][worker] = network_sums_create(run.kernels[k]);
    }
    network *nets[] = {NULL, random_network((network_shape){32, 8, 8}, INT8_MAX, &random),
                       random_network((network_shape){96, 16, 2}, INT16_MAX, &random),
                       random_network((network_shape){64, 16, 4}, 60, &random),
                       random_network((network_shape){NETWORK_WIDTH_MAX, 16, 1}, 500, &random)};
    static const int percent[] = {10, 30, 29, 30, 1};
    assert_int_equal(network_load(NULL, &nets[0], NULL), STATUS_OK);
    for (int i = 0; i < COUNT_OF(nets); i++) {
        wander(&run, nets[i], test_cases(POSITIONS) / 100 * percent[i], &random);
        network_destroy(nets[i]);
    }
    assert_true(run.kinds_seen[MOVE_CASTLE] > 20 && run.kinds_seen[MOVE_EN_PASSANT] > 5);
    assert_true(run.kinds_seen[MOVE_PROMOTE_KNIGHT] > 20 && run.passes > 100 && run.tasks > 100);
    for (int k = 0; k < run.kernel_count; k++)
        for (int worker = 0; worker < WORKERS; worker++)
            network_sums_destroy(run.sums[k][worker]);
}

static void both_colours_are_judged_alike(void **state) {
    (void)state;
    network *net = NULL;
    assert_int_equal(network_load(NULL, &net, NULL), STATUS_OK);
    rng random = {2};
    for (int i = 0; i < 200; i++) {
        position pos = test_random_game(&random, 150).pos, flipped;
        position_flip(&pos, &flipped);
        assert_int_equal(network_evaluate_afresh(net, &pos),
                         network_evaluate_afresh(net, &flipped));
    }
    network_destroy(net);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(incremental_sums_equal_a_fresh_count),
        cmocka_unit_test(both_colours_are_judged_alike),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
