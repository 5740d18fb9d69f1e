/* Improves a legal placement by simulated annealing, at low temperatures. */
#pragma once
#include "tiles.h"
#include "timing.h"
#include "wiring.h"

/* A sweep tries one move for each object. */
void anneal(design *chip, tile_grid *grid, wiring *wires, timing *paths, rng *random, int sweeps);
