/* Which objects are in which tile, and the moves that keep every tile legal. */
#pragma once
#include "base/random.h"
#include "design.h"

typedef struct {
    int count, luts;
    int objects[TILE_OBJECTS];
} tile;

typedef struct {
    tile at[GRID][GRID]; /* by y and x */
} tile_grid;

enum { MOVE_OBJECTS_MAX = 2 * CHAIN_TILES_MAX * TILE_OBJECTS };

typedef struct {
    int count;
    int objects[MOVE_OBJECTS_MAX];
    spot from[MOVE_OBJECTS_MAX], to[MOVE_OBJECTS_MAX];
} move;

/* Moves every object that is not fixed to the nearest legal site. False if there is no room. */
bool tiles_legalize(tile_grid *grid, design *chip);

/* Takes an object to about x and y, perhaps with its whole tile, and what is in the way to where it
 * was. False if that cannot be done. */
bool tiles_propose(const tile_grid *grid, const design *chip, int index, int x, int y, rng *random,
                   move *proposed);
void tiles_apply(tile_grid *grid, const design *chip, const move *chosen);
