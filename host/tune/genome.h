/* The weights and numbers of the search that Highlander tunes, as one row of numbers. */
#pragma once
#include "engine/options.h"
#include "eval/weights.h"

enum { GENES_MAX = 2048 };

typedef struct {
    int pair; /* of the weights, or -1 */
    bool is_endgame;
    int number; /* of the search, if it is no weight */
} gene;

typedef struct {
    int size;
    gene genes[GENES_MAX];
} genome;

/* Adds a group of the host's weights, such as "material", or a number by its UCI name. */
status genome_add(genome *chosen, const char *name, error_message *error);

void genome_read(const genome *chosen, const eval_weights *weights, const engine_options *options,
                 double *values);

/* Rounds each, and holds it within its limits. */
void genome_write(const genome *chosen, const double *values, eval_weights *weights,
                  engine_options *options);
