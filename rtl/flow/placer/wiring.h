/* What wires cost. A net pays for its bounding box, at a price that rises steeply where the boxes
 * of all nets together ask for more tracks than a tile has. That spreads the 8x8 array, which
 * cannot be routed at the density that suits everything else. */
#pragma once
#include "design.h"

typedef struct {
    spot low, high;
} box;

typedef struct {
    box bounds;
    float cost;
    float detour; /* how much longer than the box's half perimeter its tree is likely to be */
    unsigned stamp;
} net_state;

typedef struct {
    float across, along;
} tracks;

typedef struct {
    net_state *nets;
    tracks surcharge[GRID][GRID];
    tracks price_sums[GRID + 1][GRID + 1]; /* over the tiles below both indices */
    float load[GRID][GRID];                /* tracks asked for, where 1 is all that is easy */
    float length, peak_tracks;
} wiring;

void wiring_start(wiring *wires, const design *chip);

/* Finds every net's box anew. */
void wiring_measure(wiring *wires, const design *chip);

/* Moves the prices towards what the present placement calls for. */
void wiring_update(wiring *wires, const design *chip);

static inline box box_with(box bounds, spot at) {
    return (box){
        {at.x < bounds.low.x ? at.x : bounds.low.x, //
         at.y < bounds.low.y ? at.y : bounds.low.y},
        {at.x > bounds.high.x ? at.x : bounds.high.x, at.y > bounds.high.y ? at.y : bounds.high.y}};
}

static inline box wiring_bounds(const design *chip, int net) {
    box bounds = {{GRID, GRID}, {0, 0}};
    for (int pin = chip->net_start[net]; pin < chip->net_start[net + 1]; pin++)
        bounds = box_with(bounds, chip->at[chip->net_pins[pin]]);
    return bounds;
}

static inline float wiring_cost(const wiring *wires, int net, box bounds) {
    const tracks *top = wires->price_sums[bounds.high.y + 1];
    const tracks *bottom = wires->price_sums[bounds.low.y];
    int left = bounds.low.x;
    int right = bounds.high.x + 1;
    float across =
        top[right].across - top[left].across - bottom[right].across + bottom[left].across;
    float along = top[right].along - top[left].along - bottom[right].along + bottom[left].along;
    float width = (float)(bounds.high.x - bounds.low.x);
    float height = (float)(bounds.high.y - bounds.low.y);
    return wires->nets[net].detour * (width * across + height * along) /
           ((width + 1) * (height + 1));
}
