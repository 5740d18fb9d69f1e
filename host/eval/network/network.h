/* The neural evaluation's numbers. docs/network.md describes the network and its file.
 *
 * Each side has `width` sums, to which every man on the board adds one row of weights. Which row
 * depends on the man, its square, and that side's view: where its own king stands. */
#pragma once
#include <stddef.h>

#include "base/util.h"
#include "chess/position.h"

enum {
    NETWORK_WIDTH_STEP = 32,
    NETWORK_WIDTH_MAX = 1024,
    NETWORK_ZONES_MAX = 8,
    NETWORK_VIEWS_MAX = 2 * NETWORK_ZONES_MAX,
    NETWORK_INPUTS = PIECES * SQUARES, /* for each zone */
    NETWORK_OUTPUTS = 8,
    NETWORK_MEN_MAX = 32,
    NETWORK_TEACHER_BYTES = 192,
    /* An output weight of NETWORK_OUTPUT_ONE, on a neuron that is fully on, is this many cp. */
    NETWORK_OUTPUT_CP = 192,
    NETWORK_OUTPUT_ONE = 64,
    NETWORK_OUTPUT_WEIGHT_MAX = 127,
};

typedef struct {
    int width;
    int weight_bits; /* of the first layer: 8 or 16 */
    int zones;       /* of the king's half of the board: 1, 2, 4 or 8 */
} network_shape;

typedef struct {
    network_shape shape;
    char teacher[NETWORK_TEACHER_BYTES];
    uint32_t checksum;       /* of its file */
    int16_t *rows;           /* one for each input, then the biases */
    int16_t *output_weights; /* for each output: a row for the mover, and one for the other side */
    int32_t output_biases[NETWORK_OUTPUTS];
} network;

bool network_shape_is_valid(network_shape shape);

/* All its numbers are zero. NULL when memory runs out. */
network *network_create(network_shape shape);
void network_destroy(network *net); /* takes NULL */

/* The sum at which a neuron is fully on. */
static inline int network_one(network_shape shape) {
    return shape.weight_bits == 8 ? INT8_MAX : UINT8_MAX;
}

static inline int network_bias_row(network_shape shape) {
    return shape.zones * NETWORK_INPUTS;
}

static inline int16_t *network_row(const network *net, int row) {
    return net->rows + (size_t)row * (size_t)net->shape.width;
}

static inline int16_t *network_output_row(const network *net, int output) {
    return net->output_weights + (size_t)output * COLORS * (size_t)net->shape.width;
}

/* A side sees the board from its own end, mirrored to put its king on the queen's side. A view is
 * the king's zone times two, plus one if mirrored. */
static inline int network_view(network_shape shape, int side, int king) {
    static const uint8_t zone_at[NETWORK_ZONES_MAX + 1][8][2] = {
        [2] = {{0, 0}, {1, 1}, {1, 1}, {1, 1}, {1, 1}, {1, 1}, {1, 1}, {1, 1}},
        [4] = {{0, 1}, {2, 2}, {3, 3}, {3, 3}, {3, 3}, {3, 3}, {3, 3}, {3, 3}},
        [8] = {{0, 1}, {2, 3}, {4, 5}, {6, 6}, {7, 7}, {7, 7}, {7, 7}, {7, 7}},
    };
    int file = square_file(king);
    int is_mirrored = file > 3;
    int row = square_row(square_relative(side, king));
    return 2 * zone_at[shape.zones][row][(is_mirrored ? 7 - file : file) / 2] + is_mirrored;
}

static inline uint16_t network_input(int view, int side, int piece, int square) {
    return (uint16_t)(view / 2 * NETWORK_INPUTS + (piece ^ side) * SQUARES +
                      (square_relative(side, square) ^ view % 2 * 7));
}

static inline int network_output_for(int men) {
    return min_int((men - 1) / (NETWORK_MEN_MAX / NETWORK_OUTPUTS), NETWORK_OUTPUTS - 1);
}

/* The rows that turn one position's sums into another's. */
typedef struct {
    int added_count, removed_count;
    uint16_t added[SQUARES], removed[SQUARES];
} network_changes;

/* On `square`, `now` stands where `before` stood. Either may be NO_PIECE. */
static inline void network_note_change(network_changes *changes, int view, int side, int square,
                                       int before, int now) {
    changes->removed[changes->removed_count] = network_input(view, side, before, square);
    changes->removed_count += before != NO_PIECE;
    changes->added[changes->added_count] = network_input(view, side, now, square);
    changes->added_count += now != NO_PIECE;
}

/* What the last layer's total, from network_kernels.weigh, is worth. */
static inline int network_score_cp(const network *net, int output, int32_t total) {
    int64_t one = network_one(net->shape);
    int64_t score = ((int64_t)total + net->output_biases[output]) *
                    (NETWORK_OUTPUT_CP / NETWORK_OUTPUT_ONE) / (one * one);
    return clamp_int((int)score, -SCORE_EVAL_MAX, SCORE_EVAL_MAX);
}

/* Against a bare king the hand-written terms know how to mate, and what cannot be won. */
static inline bool network_covers(const position *pos) {
    return bb_count(pos->by_color[WHITE]) > 1 && bb_count(pos->by_color[BLACK]) > 1;
}
