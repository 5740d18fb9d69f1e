/* The network's sums along one worker's path. Each ply keeps the sums of the last position that
 * needed them, with its board; the next are made from the squares that differ. So no order of calls
 * can make them wrong, and a position that is not evaluated costs nothing. */
#pragma once
#include "eval/network/kernels.h"

enum { NETWORK_PLIES_MAX = 130 };

typedef struct network_sums network_sums;

/* NULL when memory runs out. Only the plies that are reached take any. */
network_sums *network_sums_create(const network_kernels *kernels);
void network_sums_destroy(network_sums *sums); /* takes NULL */

/* Centipawns for the side to move, as network_evaluate_afresh gives them. `parent` may be NULL: it
 * only makes the evaluation of its other children quick. Networks are told apart by checksum. */
int network_evaluate(network_sums *sums, const network *net, const position *pos,
                     const position *parent, int ply);

int network_evaluate_afresh(const network *net, const position *pos);

/* The sums that the last evaluation at `ply` left, for one side. */
const int16_t *network_sums_at(const network_sums *sums, int ply, int side);
