#include "wiring.h"

#include <math.h>
#include <stdlib.h>

/* An ECP5 tile starts 84 tile-lengths of track on each axis, of which a router can use about half.
 */
#define EASY_TRACKS 46.0F
#define SURCHARGE_MAX 8.0F
#define PRICE_INERTIA 0.85F

void wiring_start(wiring *wires, const design *chip) {
    wires->nets = allocate(chip->net_count, sizeof(net_state));
    for (int net = 0; net < chip->net_count; net++) {
        int pins = chip->net_start[net + 1] - chip->net_start[net];
        wires->nets[net].detour = fmaxf(1, 0.35F * sqrtf((float)pins) + 0.35F);
    }
}

void wiring_measure(wiring *wires, const design *chip) {
    for (int net = 0; net < chip->net_count; net++)
        wires->nets[net].bounds = wiring_bounds(chip, net);
}

static void add_tracks(tracks *sum, tracks more, float sign) {
    sum->across += sign * more.across;
    sum->along += sign * more.along;
}

/* Spreads each net's length evenly over its box, by marking corners and then summing. */
static void estimate_demand(wiring *wires, const design *chip, tracks demand[GRID + 1][GRID + 1]) {
    wires->length = 0;
    for (const net_state *net = wires->nets; net < wires->nets + chip->net_count; net++) {
        box bounds = net->bounds;
        float width = (float)(bounds.high.x - bounds.low.x);
        float height = (float)(bounds.high.y - bounds.low.y);
        float share = net->detour / ((width + 1) * (height + 1));
        tracks each = {width * share, height * share};
        add_tracks(&demand[bounds.low.y][bounds.low.x], each, 1);
        add_tracks(&demand[bounds.low.y][bounds.high.x + 1], each, -1);
        add_tracks(&demand[bounds.high.y + 1][bounds.low.x], each, -1);
        add_tracks(&demand[bounds.high.y + 1][bounds.high.x + 1], each, 1);
        wires->length += net->detour * (width + height);
    }
    for (int y = 0; y < GRID; y++)
        for (int x = 1; x < GRID; x++)
            add_tracks(&demand[y][x], demand[y][x - 1], 1);
    for (int y = 1; y < GRID; y++)
        for (int x = 0; x < GRID; x++)
            add_tracks(&demand[y][x], demand[y - 1][x], 1);
}

/* A wire can take a track of a tile nearby. */
static tracks demand_around(tracks demand[GRID + 1][GRID + 1], int x, int y) {
    enum { REACH = 2 };
    tracks mean = {0, 0};
    for (int dy = -REACH; dy <= REACH; dy++)
        for (int dx = -REACH; dx <= REACH; dx++)
            add_tracks(&mean, demand[abs(y + dy) % GRID][abs(x + dx) % GRID],
                       1.0F / ((2 * REACH + 1) * (2 * REACH + 1)));
    return mean;
}

static void move_price(float *surcharge, float load) {
    float wanted = fminf(powf(fmaxf(load, 0), 5) * 0.5F, SURCHARGE_MAX);
    *surcharge = PRICE_INERTIA * *surcharge + (1 - PRICE_INERTIA) * wanted;
}

void wiring_update(wiring *wires, const design *chip) {
    tracks(*demand)[GRID + 1] = allocate(GRID + 1, sizeof *demand);
    estimate_demand(wires, chip, demand);
    wires->peak_tracks = 0;
    for (int y = 0; y < chip->height; y++) {
        tracks row = {0, 0};
        for (int x = 0; x < chip->width; x++) {
            tracks asked = demand_around(demand, x, y);
            tracks *extra = &wires->surcharge[y][x];
            move_price(&extra->across, asked.across / EASY_TRACKS);
            move_price(&extra->along, asked.along / EASY_TRACKS);
            wires->load[y][x] = fmaxf(asked.across, asked.along) / EASY_TRACKS;
            wires->peak_tracks = fmaxf(wires->peak_tracks, fmaxf(asked.across, asked.along));
            add_tracks(&row, (tracks){1 + extra->across, 1 + extra->along}, 1);
            wires->price_sums[y + 1][x + 1] = wires->price_sums[y][x + 1];
            add_tracks(&wires->price_sums[y + 1][x + 1], row, 1);
        }
    }
    free(demand);
    for (int net = 0; net < chip->net_count; net++)
        wires->nets[net].cost = wiring_cost(wires, net, wires->nets[net].bounds);
}
