#include "eval/network/network.h"

#include <assert.h>
#include <stdlib.h>

#include "base/huge_pages.h"

bool network_shape_is_valid(network_shape shape) {
    return shape.width > 0 && shape.width <= NETWORK_WIDTH_MAX &&
           shape.width % NETWORK_WIDTH_STEP == 0 &&
           (shape.weight_bits == 8 || shape.weight_bits == 16) && shape.zones > 0 &&
           shape.zones <= NETWORK_ZONES_MAX && NETWORK_ZONES_MAX % shape.zones == 0;
}

static size_t weight_bytes(network_shape shape) {
    int rows = network_bias_row(shape) + 1 + NETWORK_OUTPUTS * COLORS;
    return (size_t)rows * (size_t)shape.width * sizeof(int16_t);
}

network *network_create(network_shape shape) {
    assert(network_shape_is_valid(shape));
    network *net = malloc(sizeof *net);
    int16_t *weights = net ? huge_pages_alloc(weight_bytes(shape)) : NULL;
    if (!weights) {
        free(net);
        return NULL;
    }
    *net = (network){.shape = shape, .rows = weights};
    net->output_weights = network_row(net, network_bias_row(shape) + 1);
    return net;
}

void network_destroy(network *net) {
    if (net)
        huge_pages_free(net->rows, weight_bytes(net->shape));
    free(net);
}
