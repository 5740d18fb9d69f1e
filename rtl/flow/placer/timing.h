/* What slow paths cost. Each wire on a path that is near the goal, or past it, becomes a spring
 * between its two objects. A spring stiffens for as long as its path stays slow. */
#pragma once
#include <stdlib.h>

#include "../common/paths.h"
#include "design.h"

#define TIMING_TILE_NS 0.075F

typedef struct {
    int other;
    float stiffness;
} spring;

typedef struct {
    float goal_ns;
    path_graph graph; /* an arc's ends are objects */
    float *stiffness; /* by arc */
    int *spring_start;
    spring *springs; /* by object */
} timing;

/* Reads the timing graph. */
void timing_start(timing *paths, const design *chip, float goal_ns);
void timing_update(timing *paths, const design *chip);

/* The first tiles are crossed on short wires, and the rest on long ones. */
static inline float timing_wire_ns(spot a, spot b) {
    int dx = abs(a.x - b.x);
    int dy = abs(a.y - b.y);
    int short_hops = (dx < 4 ? dx : 4) + (dy < 4 ? dy : 4);
    return 0.35F + TIMING_TILE_NS * (float)(dx + dy + short_hops + 2 * (dx + dy > 0));
}

/* With the object at `at`, and all others where they are. */
static inline float timing_cost(const timing *paths, const design *chip, int index, spot at) {
    float cost = 0;
    for (int i = paths->spring_start[index]; i < paths->spring_start[index + 1]; i++)
        cost += paths->springs[i].stiffness * timing_wire_ns(at, chip->at[paths->springs[i].other]);
    return cost;
}
