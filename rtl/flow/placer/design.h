/* A design to be placed, as rtl/flow/placement.py describes it: objects on a grid of tiles, and
 * the nets between them. */
#pragma once
#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>

#include "../common/input.h"

enum { GRID = 128, TILE_LUTS = 8, TILE_SLICES = 4, TILE_OBJECTS = 16, CHAIN_TILES_MAX = 16 };

/* A loose object is a LUT, a flip-flop or a pair of them. A rigid one has a logic tile to itself: a
 * small RAM, or a piece of a carry chain, whose pieces lie in a row. */
typedef enum { KIND_LOOSE, KIND_RIGID, KIND_RAM, KIND_MULTIPLIER, KIND_FIXED } object_kind;

typedef struct {
    uint8_t x, y;
} spot;

typedef struct {
    int kind;
    int luts;
    int control;       /* its flip-flop's clock and reset, which a tile shares; 0 with none */
    int enable;        /* its flip-flop's enable, which a slice shares */
    int piece, pieces; /* of a rigid row, whose objects are numbered in order */
} object;

typedef struct {
    int width, height;
    int sites[GRID][GRID]; /* by y and x: the kind that a tile takes; logic tiles have KIND_LOOSE */
    int object_count, net_count;
    object *objects;
    spot *at;
    int *net_start, *net_pins;       /* the objects of each net */
    int *object_start, *object_nets; /* and the reverse */
} design;

void design_read(design *chip);
