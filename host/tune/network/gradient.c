#include "tune/network/gradient.h"

#include <math.h>
#include <string.h>

#include "eval/network/kernels.h"
#include "tune/network/learner.h"

static const float SHARE_SCALE_CP = 376;

/* One side's view of a position, as changes to its parent's or to the biases. */
typedef struct {
    _Alignas(64) int16_t sums[NETWORK_WIDTH_MAX];
    network_changes changes;
    int view;
} sight;

typedef struct {
    const network *net;
    const network_kernels *kernels;
    float *gradient;
    const uint8_t *board; /* the parent's, like the next three */
    int kings[COLORS];
    int men;
    sight parent[COLORS];
    _Alignas(64) float inherited[COLORS][NETWORK_WIDTH_MAX]; /* the gradient of its sums */
} lesson;

float gradient_share_of(float score_cp) {
    return 0.5F + 0.5F * score_cp / sqrtf(score_cp * score_cp + SHARE_SCALE_CP * SHARE_SCALE_CP);
}

/* For each unit of the network's output. */
ALWAYS_INLINE float slope_of_share(float score_cp) {
    float squares = score_cp * score_cp + SHARE_SCALE_CP * SHARE_SCALE_CP;
    return 0.5F * NETWORK_OUTPUT_CP * SHARE_SCALE_CP * SHARE_SCALE_CP / (squares * sqrtf(squares));
}

ALWAYS_INLINE void see_afresh(const lesson *self, const uint8_t *board, int side, sight *seen) {
    const network *net = self->net;
    seen->changes.added_count = seen->changes.removed_count = 0;
    for (int square = 0; square < SQUARES; square++)
        network_note_change(&seen->changes, seen->view, side, square, NO_PIECE, board[square]);
    self->kernels->update(net, network_row(net, network_bias_row(net->shape)), &seen->changes,
                          seen->sums);
    seen->changes.added[seen->changes.added_count++] = (uint16_t)network_bias_row(net->shape);
}

ALWAYS_INLINE void see(const lesson *self, const label *item, int side, sight *seen) {
    int king = self->kings[side];
    for (int i = 0; i < item->change_count; i++)
        king = item->changes[i].piece == piece_make(side, KING) ? item->changes[i].square : king;
    seen->view = network_view(self->net->shape, side, king);
    if (seen->view != self->parent[side].view) {
        uint8_t board[SQUARES];
        memcpy(board, self->board, sizeof board);
        for (int i = 0; i < item->change_count; i++)
            board[item->changes[i].square] = item->changes[i].piece;
        see_afresh(self, board, side, seen);
        return;
    }
    seen->changes.added_count = seen->changes.removed_count = 0;
    for (int i = 0; i < item->change_count; i++) {
        int square = item->changes[i].square;
        network_note_change(&seen->changes, seen->view, side, square, self->board[square],
                            item->changes[i].piece);
    }
    self->kernels->update(self->net, self->parent[side].sums, &seen->changes, seen->sums);
}

ALWAYS_INLINE void add_row(float *restrict to, const float *restrict slopes, float sign,
                           int width) {
    for (int i = 0; i < (width & -NETWORK_WIDTH_STEP); i++)
        // NOLINTNEXTLINE(clang-analyzer-core.UndefinedBinaryOperatorResult): as wide as written
        to[i] += sign * slopes[i];
}

ALWAYS_INLINE void blame_rows(const lesson *self, const network_changes *changes,
                              const float *slopes) {
    network_shape shape = self->net->shape;
    for (int k = 0; k < changes->added_count; k++)
        add_row(self->gradient + learner_row_at(shape, changes->added[k]), slopes, 1, shape.width);
    for (int k = 0; k < changes->removed_count; k++)
        add_row(self->gradient + learner_row_at(shape, changes->removed[k]), slopes, -1,
                shape.width);
}

/* Through one side's half of the last layer, to the slopes of its sums. */
ALWAYS_INLINE void blame_neurons(const int16_t *restrict sums, const int16_t *restrict weights,
                                 network_shape shape, float slope, float *restrict weight_slopes,
                                 float *restrict sum_slopes) {
    float one = (float)network_one(shape);
    float by_square = slope / (one * one), by_product = 2 * slope / (one * NETWORK_OUTPUT_ONE);
    for (int i = 0; i < (shape.width & -NETWORK_WIDTH_STEP); i++) {
        float on = sums[i];
        on = on > 0 ? on : 0;
        float rising = on < one ? on : 0;
        on = on < one ? on : one;
        weight_slopes[i] += by_square * on * on;
        sum_slopes[i] = by_product * rising * (float)weights[i];
    }
}

ALWAYS_INLINE float learn_label(lesson *self, const label *item) {
    const network *net = self->net;
    network_shape shape = net->shape;
    sight seen[COLORS];
    see(self, item, WHITE, &seen[WHITE]);
    see(self, item, BLACK, &seen[BLACK]);
    int men = self->men;
    for (int i = 0; i < item->change_count; i++)
        men += (item->changes[i].piece != NO_PIECE) -
               (self->board[item->changes[i].square] != NO_PIECE);
    int output = network_output_for(men);
    float score_cp = (float)network_score_cp(
        net, output,
        self->kernels->weigh(net, output, seen[item->side].sums, seen[!item->side].sums));
    float error = gradient_share_of(score_cp) - gradient_share_of(item->score_cp);
    if (!self->gradient)
        return error * error;

    float slope = 2 * error * slope_of_share(score_cp);
    self->gradient[learner_output_biases_at(shape) + (size_t)output] += slope;
    for (int side = 0; side < COLORS; side++) {
        _Alignas(64) float slopes[NETWORK_WIDTH_MAX];
        int half = side == item->side ? 0 : shape.width;
        blame_neurons(seen[side].sums, network_output_row(net, output) + half, shape, slope,
                      self->gradient + learner_output_at(shape, output) + half, slopes);
        blame_rows(self, &seen[side].changes, slopes);
        if (seen[side].view == self->parent[side].view)
            add_row(self->inherited[side], slopes, 1, shape.width);
    }
    return error * error;
}

WIDE_CLONES double gradient_add_family(const network *net, const label_family *family,
                                       float *gradient) {
    lesson self; /* mostly arrays that need no clearing */
    self.net = net;
    self.kernels = network_kernels_best();
    self.gradient = gradient;
    self.board = family->board;
    self.men = self.kings[WHITE] = self.kings[BLACK] = 0;
    for (int square = 0; square < SQUARES; square++) {
        int piece = family->board[square];
        self.men += piece != NO_PIECE;
        if (piece_type(piece) == KING)
            self.kings[piece_color(piece)] = square;
    }
    for (int side = 0; side < COLORS; side++) {
        self.parent[side].view = network_view(net->shape, side, self.kings[side]);
        see_afresh(&self, family->board, side, &self.parent[side]);
        memset(self.inherited[side], 0, (size_t)net->shape.width * sizeof(float));
    }
    double squares = 0;
    for (int i = 0; i < family->count; i++)
        squares += learn_label(&self, &family->labels[i]);
    for (int side = 0; side < COLORS && gradient; side++)
        blame_rows(&self, &self.parent[side].changes, self.inherited[side]);
    return squares;
}
