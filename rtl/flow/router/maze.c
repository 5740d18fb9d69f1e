#include "maze.h"

#include <math.h>
#include <stdlib.h>

#include "../common/input.h"
#include "base/util.h"

enum {
    HEAP_MAX = 1 << 24,
    NEAR_PIN_WIRES_MAX = 4096,
    SEED_REACH = 10,
    EXIT_REACH = 8,
    DETOUR_TILES = 9
};
/* Prices are in nanoseconds, so that they can be weighed against delays. */
#define WIRE_PRICE 0.12F
#define PRICE_PER_TILE 0.055F
/* A little more than a tile can cost at best, which narrows the search greatly. */
#define ESTIMATE_PER_TILE 0.11F
#define UNREACHED 1e30F

int tree_add(tree *net, branch added) {
    if (net->count == net->capacity) {
        net->capacity = 2 * net->capacity + 8;
        net->branches = realloc(net->branches, (size_t)net->capacity * sizeof added); // NOLINT
        if (!net->branches)
            give_up("out of memory");
    }
    net->branches[net->count] = added;
    return net->count++;
}

void maze_start(maze *self, const chip_graph *chip) {
    *self = (maze){chip, allocate(chip->wire_count, sizeof(maze_wire)),
                   allocate(chip->wire_count, sizeof(exit_way)),
                   .heap = allocate(HEAP_MAX, sizeof(candidate))};
    for (int i = 0; i < chip->wire_count; i++) {
        const wire_facts *facts = &chip->wires[i];
        self->wires[i] = (maze_wire){facts->first_link,
                                     facts[1].first_link,
                                     facts->left,
                                     facts->right,
                                     facts->bottom,
                                     facts->top,
                                     .price = WIRE_PRICE + PRICE_PER_TILE * (float)facts->length};
    }
}

static void push(maze *self, candidate added) {
    int at = ++self->heap_count;
    for (; at > 1 && self->heap[at / 2].estimate > added.estimate; at /= 2)
        self->heap[at] = self->heap[at / 2];
    self->heap[at] = added;
}

static candidate pop(maze *self) {
    candidate first = self->heap[1];
    candidate last = self->heap[self->heap_count--];
    int at = 1;
    for (int child = 2; child <= self->heap_count; at = child, child *= 2) {
        child +=
            child < self->heap_count && self->heap[child + 1].estimate < self->heap[child].estimate;
        if (self->heap[child].estimate >= last.estimate)
            break;
        self->heap[at] = self->heap[child];
    }
    self->heap[at] = last;
    return first;
}

static float link_ns(const maze *self, int speed_class) {
    return self->chip->speeds[speed_class].base_ns + self->chip->speeds[speed_class].per_load_ns;
}

static float step_cost(const maze *self, const maze_wire *onto, int speed_class, float urgency) {
    return urgency * link_ns(self, speed_class) +
           (1 - urgency) * onto->price * (1 + self->crowding_cost * (float)onto->users);
}

static int tiles_between(const maze_wire *wire, const maze_wire *pin) {
    return max_int(max_int(wire->left - pin->left, pin->left - wire->right), 0) +
           max_int(max_int(wire->bottom - pin->bottom, pin->bottom - wire->top), 0);
}

/* Works back from the pin, and marks each wire from which it can be reached with no further track.
 * Returns the least that such an ending costs. */
static float mark_exits(maze *self, const connection *sink) {
    int pending[NEAR_PIN_WIRES_MAX];
    int count = 0;
    float least = UNREACHED;
    pending[count++] = sink->wire;
    self->exits[sink->wire] = (exit_way){self->visit, 0, {.wire = -1}};
    for (int next = 0; next < count; next++) {
        const maze_wire *near = &self->wires[pending[next]];
        for (int i = near->first_link; i < near->end_link; i++) {
            link way = self->chip->links[i];
            exit_way *feeder = &self->exits[way.wire];
            float cost = self->exits[pending[next]].cost +
                         step_cost(self, near, way.speed_class, sink->urgency);
            if (!chip_allows(way, sink->swaps) ||
                (feeder->visit == self->visit && feeder->cost <= cost))
                continue;
            *feeder = (exit_way){self->visit, cost, {pending[next], way.speed_class, 0}};
            if (self->chip->wires[way.wire].is_track)
                least = fminf(least, cost);
            else if (count < NEAR_PIN_WIRES_MAX)
                pending[count++] = way.wire;
        }
    }
    return least;
}

typedef struct {
    const maze_wire *pin;
    float least_ending, best_cost;
    int best_exit;
} quest;

static void reach(maze *self, quest *goal, int wire, int tiles, float cost) {
    self->wires[wire].visit = self->visit;
    self->wires[wire].cost = cost;
    const exit_way *way_out = &self->exits[wire];
    if (tiles <= EXIT_REACH && way_out->visit == self->visit &&
        cost + way_out->cost < goal->best_cost) {
        goal->best_cost = cost + way_out->cost;
        goal->best_exit = wire;
    }
    push(self, (candidate){cost + ESTIMATE_PER_TILE * (float)tiles, wire});
}

/* A wire of the tree is marked by a neighbour below zero, which gives its branch. */
static int seed(maze *self, quest *goal, const tree *net, float urgency) {
    int nearest = INT16_MAX;
    for (int i = 0; i < net->count; i++)
        nearest = min_int(nearest, tiles_between(&self->wires[net->branches[i].wire], goal->pin));
    int farthest = 0;
    for (int i = 0; i < net->count; i++) {
        const branch *own = &net->branches[i];
        maze_wire *wire = &self->wires[own->wire];
        int tiles = tiles_between(wire, goal->pin);
        float cost = urgency * (own->delay_ns + 0.03F * (float)own->loads);
        wire->neighbour = -1 - i;
        wire->visit = self->visit;
        wire->cost = 0;
        if (self->exits[own->wire].visit == self->visit &&
            cost + self->exits[own->wire].cost < goal->best_cost)
            *goal = (quest){goal->pin, goal->least_ending, cost + self->exits[own->wire].cost,
                            own->wire};
        if (self->chip->wires[own->wire].is_track &&
            (i == 0 || urgency > 0.5F || tiles <= nearest + SEED_REACH)) {
            reach(self, goal, own->wire, tiles, cost);
            farthest = max_int(farthest, tiles);
        }
    }
    return farthest;
}

static void explore(maze *self, quest *goal, float urgency, int most_tiles) {
    while (self->heap_count > 0) {
        candidate next = pop(self);
        if (next.estimate + goal->least_ending >= goal->best_cost)
            return;
        const maze_wire *from = &self->wires[next.wire];
        if (next.estimate >
            from->cost + ESTIMATE_PER_TILE * (float)tiles_between(from, goal->pin) + 1e-4F)
            continue; /* it has since been reached more cheaply */
        for (int i = from->first_link; i < from->end_link; i++) {
            link way = self->chip->links[i];
            maze_wire *onto = &self->wires[way.wire];
            float cost = from->cost + step_cost(self, onto, way.speed_class, urgency);
            int tiles = tiles_between(onto, goal->pin);
            if (tiles > most_tiles ||
                (onto->visit == self->visit && (onto->neighbour < 0 || onto->cost <= cost)))
                continue;
            onto->neighbour = next.wire;
            onto->speed_class = way.speed_class;
            reach(self, goal, way.wire, tiles, cost);
        }
    }
}

static int grow(maze *self, tree *net, int parent, int wire, uint16_t speed_class) {
    maze_wire *used = &self->wires[wire];
    if (used->visit == self->visit && used->neighbour < 0)
        return -1 - used->neighbour;
    used->users++;
    net->branches[parent].loads++;
    float delay_ns = net->branches[parent].delay_ns + link_ns(self, speed_class);
    return tree_add(net, (branch){wire, parent, speed_class, 0, delay_ns});
}

static int grow_back(maze *self, tree *net, int wire) {
    const maze_wire *used = &self->wires[wire];
    return used->neighbour < 0
               ? -1 - used->neighbour
               : grow(self, net, grow_back(self, net, used->neighbour), wire, used->speed_class);
}

void maze_connect(maze *self, tree *net, connection *sink) {
    quest goal = {.best_exit = -1};
    for (int detour = DETOUR_TILES; goal.best_exit < 0; detour *= 4) {
        if (detour > UINT8_MAX * 4) {
            chip_print_step(self->chip, -1, sink->wire, stderr);
            give_up(" cannot be reached at all");
        }
        self->visit++;
        self->heap_count = 0;
        goal = (quest){&self->wires[sink->wire], mark_exits(self, sink), UNREACHED, -1};
        int farthest = seed(self, &goal, net, sink->urgency);
        explore(self, &goal, sink->urgency, farthest + detour);
    }
    sink->branch = grow_back(self, net, goal.best_exit);
    for (link way = self->exits[goal.best_exit].onward; way.wire >= 0;
         way = self->exits[way.wire].onward)
        sink->branch = grow(self, net, sink->branch, way.wire, way.speed_class);
}
