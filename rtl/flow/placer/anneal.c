#include "anneal.h"

#include <math.h>

#include "base/util.h"

enum { ROUNDS = 200, REPORT_ROUNDS = 25, AIMED_ONE_IN = 8 };
#define FIRST_TEMPERATURE 1.6F
#define LAST_TEMPERATURE 0.3F
#define WANTED_ACCEPTANCE 0.25F
/* For each pair of LUTs in a tile, times its surcharge: their pins need tracks too. */
#define CROWDING_COST 0.15F

typedef struct {
    int net;
    box bounds;
    float cost;
} net_change;

typedef struct {
    design *chip;
    tile_grid *grid;
    wiring *wires;
    timing *paths;
    rng *random;
    unsigned stamp;
    int change_count;
    net_change *changes;
} annealer;

static bool is_inside(box bounds, spot at) {
    return at.x > bounds.low.x && at.x < bounds.high.x && at.y > bounds.low.y &&
           at.y < bounds.high.y;
}

/* The objects have been moved already. */
static float wiring_change(annealer *self, const move *tried) {
    const design *chip = self->chip;
    float change = 0;
    self->change_count = 0;
    self->stamp++;
    for (int i = 0; i < tried->count; i++) {
        int index = tried->objects[i];
        for (int pin = chip->object_start[index]; pin < chip->object_start[index + 1]; pin++) {
            int net = chip->object_nets[pin];
            net_state *state = &self->wires->nets[net];
            if (state->stamp == self->stamp)
                continue;
            state->stamp = self->stamp;
            /* In a swap, a net that has both objects keeps its box. */
            bool only_grows = tried->count <= 2 && is_inside(state->bounds, tried->from[i]);
            if (only_grows && is_inside(state->bounds, tried->to[i]))
                continue;
            box bounds =
                only_grows ? box_with(state->bounds, tried->to[i]) : wiring_bounds(chip, net);
            float cost = wiring_cost(self->wires, net, bounds);
            self->changes[self->change_count++] = (net_change){net, bounds, cost};
            change += cost - state->cost;
        }
    }
    return change;
}

static float crowding(const annealer *self, spot at, int other_luts) {
    tracks extra = self->wires->surcharge[at.y][at.x];
    return CROWDING_COST * (extra.across + extra.along) * (float)other_luts;
}

static bool try_move(annealer *self, const move *tried, float temperature) {
    design *chip = self->chip;
    float change = 0;
    if (tried->count == 1 && chip->objects[tried->objects[0]].luts) {
        spot from = tried->from[0];
        spot to = tried->to[0];
        change = crowding(self, to, self->grid->at[to.y][to.x].luts) -
                 crowding(self, from, self->grid->at[from.y][from.x].luts - 1);
    }
    for (int i = 0; i < tried->count; i++)
        change -= timing_cost(self->paths, chip, tried->objects[i], tried->from[i]);
    for (int i = 0; i < tried->count; i++)
        chip->at[tried->objects[i]] = tried->to[i];
    for (int i = 0; i < tried->count; i++)
        change += timing_cost(self->paths, chip, tried->objects[i], tried->to[i]);
    change += wiring_change(self, tried);

    float luck = (float)(rng_next(self->random) >> 40) / (1 << 24);
    if (change > 0 && (change > 12 * temperature || luck >= expf(-change / temperature))) {
        for (int i = 0; i < tried->count; i++)
            chip->at[tried->objects[i]] = tried->from[i];
        return false;
    }
    tiles_apply(self->grid, chip, tried);
    for (const net_change *one = self->changes; one < self->changes + self->change_count; one++) {
        self->wires->nets[one->net].bounds = one->bounds;
        self->wires->nets[one->net].cost = one->cost;
    }
    return true;
}

/* Somewhere that the object is wired to, which a random step may never reach. */
static spot pick_neighbour(annealer *self, int index) {
    const design *chip = self->chip;
    int first = chip->object_start[index];
    int count = chip->object_start[index + 1] - first;
    if (count == 0)
        return chip->at[index];
    int net = chip->object_nets[first + rng_below(self->random, count)];
    int pin = rng_between(self->random, chip->net_start[net], chip->net_start[net + 1] - 1);
    return chip->at[chip->net_pins[pin]];
}

/* Returns the share of the random steps that were taken. */
static float run_round(annealer *self, int sweeps, float temperature, int range) {
    int offered = 1;
    int taken = 0;
    move tried;
    for (int sweep = 0; sweep < sweeps; sweep++) {
        for (int index = 0; index < self->chip->object_count; index++) {
            bool is_aimed = rng_below(self->random, AIMED_ONE_IN) == 0;
            spot centre = is_aimed ? pick_neighbour(self, index) : self->chip->at[index];
            int reach = is_aimed ? min_int(range, 2) : range;
            int x = centre.x + rng_between(self->random, -reach, reach);
            int y = centre.y + rng_between(self->random, -reach, reach);
            if (!tiles_propose(self->grid, self->chip, index, x, y, self->random, &tried))
                continue;
            bool is_taken = try_move(self, &tried, temperature);
            offered += !is_aimed;
            taken += !is_aimed && is_taken;
        }
    }
    return (float)taken / (float)offered;
}

void anneal(design *chip, tile_grid *grid, wiring *wires, timing *paths, rng *random, int sweeps) {
    annealer self = {chip,  grid,   wires,
                     paths, random, .changes = allocate(chip->net_count, sizeof(net_change))};
    float range = 3;
    wiring_measure(wires, chip);
    for (int round = 0; round <= ROUNDS; round++) {
        float temperature =
            FIRST_TEMPERATURE * powf(LAST_TEMPERATURE / FIRST_TEMPERATURE, (float)round / ROUNDS);
        wiring_update(wires, chip);
        timing_update(paths, chip);
        if (round % REPORT_ROUNDS == 0)
            fprintf(stderr, "annealing: at %4.2f, length %7.0f, at most %3.0f tracks, %5.1f ns\n",
                    temperature, wires->length, wires->peak_tracks, paths->graph.worst_ns);
        float acceptance = run_round(&self, max_int(sweeps / ROUNDS, 1), temperature, (int)range);
        range = fminf(fmaxf(range * (1 - WANTED_ACCEPTANCE + acceptance), 2), GRID / 2.0F);
    }
    free(self.changes);
}
