/* The network's arithmetic, once for each instruction set. All give the same bits for any weights:
 * sums wrap at 16 bits, and the total at 32. */
#pragma once
#include "eval/network/network.h"

typedef struct {
    const char *name;
    /* `to` may be `from`. */
    void (*update)(const network *net, const int16_t *from, const network_changes *changes,
                   int16_t *to);
    /* Clips each sum to 0..one, squares it, and weighs it. */
    int32_t (*weigh)(const network *net, int output, const int16_t *mover, const int16_t *other);
} network_kernels;

enum { NETWORK_KERNELS_MAX = 3 };

/* Those that this processor can run, fastest first. The last is plain C. Returns how many. */
int network_kernels_list(const network_kernels *found[NETWORK_KERNELS_MAX]);
const network_kernels *network_kernels_best(void);
