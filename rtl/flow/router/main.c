/* Routes a placed design by negotiation (PathFinder): nets may share wires at first, and pay more
 * for it in each round. nextpnr's routers do not finish this design. It still routes the clocks and
 * the pads, checks every connection, and has the last word on timing.
 *
 * Usage: router CHIP_DATABASE SPEED_GRADE < design > a line of wires and switches for each net */
#include <math.h>
#include <stdlib.h>

#include "../common/input.h"
#include "../common/paths.h"
#include "maze.h"

enum { ROUNDS_MAX = 1500, REPORT_ROUNDS = 10 };
#define FIRST_CROWDING_COST 0.3F
#define CROWDING_GROWTH 1.05F
#define CROWDING_COST_MAX 6.0F
#define PRICE_RISE 0.04F
#define URGENCY_MAX 0.9F
#define URGENCY_DECAY 0.97F
#define URGENCY_POWER 6.0F
#define SETTLING_WIRES 30
/* Until so few are overused, a connection this urgent is routed again even if it is in no one's
 * way. */
#define RESTLESS_URGENCY 0.8F

typedef struct {
    tree wires;
    int first_sink, sink_count;
} net;

typedef struct {
    chip_graph chip;
    maze search;
    path_graph paths;
    int net_count, sink_count;
    net *nets;
    connection *sinks;
    int *scratch; /* by branch */
} routing;

static int read_pin(const chip_graph *chip, bool is_output) {
    char site[WORD_BYTES];
    char port[WORD_BYTES];
    int x = read_number();
    int y = read_number();
    read_word(site);
    read_word(port);
    return chip_pin(chip, x, y, site, port, is_output);
}

static void read_design(routing *self) {
    self->net_count = read_number();
    self->nets = allocate(self->net_count, sizeof(net));
    self->sinks = allocate(read_number(), sizeof(connection));
    for (net *one = self->nets; one < self->nets + self->net_count; one++) {
        int source = read_pin(&self->chip, true);
        tree_add(&one->wires, (branch){.wire = source, .parent = -1});
        self->search.wires[source].users++;
        one->first_sink = self->sink_count;
        one->sink_count = read_number();
        for (int i = 0; i < one->sink_count; i++) {
            int wire = read_pin(&self->chip, false);
            self->sinks[self->sink_count++] = (connection){wire, (swap_rule)read_number(), 0, -1};
        }
    }
    paths_read(&self->paths);
    self->scratch = allocate(self->chip.wire_count, sizeof(int));
}

/* Keeps only the branches that lead to a pin with no overused wire on the way. */
static bool prune(routing *self, net *one, bool moves_urgent) {
    enum { SPOILED = -3, SPARE, WANTED };
    int *fate = self->scratch;
    branch *branches = one->wires.branches;
    connection *sinks = self->sinks + one->first_sink;
    fate[0] = WANTED;
    for (int i = 1; i < one->wires.count; i++)
        fate[i] =
            fate[branches[i].parent] == SPOILED || self->search.wires[branches[i].wire].users > 1
                ? SPOILED
                : SPARE;
    bool any = false;
    for (connection *sink = sinks; sink < sinks + one->sink_count; sink++) {
        if (sink->branch < 0 || fate[sink->branch] == SPOILED ||
            (moves_urgent && sink->urgency > RESTLESS_URGENCY))
            sink->branch = -1;
        any |= sink->branch < 0;
        for (int i = sink->branch; i > 0 && fate[i] != WANTED; i = branches[i].parent)
            fate[i] = WANTED;
    }
    if (!any)
        return false;
    int kept = 1;
    fate[0] = branches[0].loads = 0;
    for (int i = 1; i < one->wires.count; i++) {
        if (fate[i] != WANTED) {
            self->search.wires[branches[i].wire].users--;
            continue;
        }
        branch moved = branches[i];
        moved.parent = fate[moved.parent];
        moved.loads = 0;
        branches[moved.parent].loads++;
        branches[fate[i] = kept++] = moved;
    }
    one->wires.count = kept;
    for (connection *sink = sinks; sink < sinks + one->sink_count; sink++)
        sink->branch = sink->branch < 0 ? -1 : fate[sink->branch];
    return true;
}

static void route_net(routing *self, net *one) {
    connection *sinks = self->sinks + one->first_sink;
    for (;;) {
        connection *first = NULL;
        for (connection *sink = sinks; sink < sinks + one->sink_count; sink++)
            if (sink->branch < 0 && (!first || sink->urgency > first->urgency))
                first = sink;
        if (!first)
            break;
        maze_connect(&self->search, &one->wires, first);
    }
    for (branch *own = one->wires.branches + 1; own < one->wires.branches + one->wires.count;
         own++) {
        const branch *parent = &one->wires.branches[own->parent];
        link_speed speed = self->chip.speeds[own->speed_class];
        own->delay_ns = parent->delay_ns + speed.base_ns + speed.per_load_ns * (float)parent->loads;
    }
}

/* An arc's driver is its net, and its sink a connection. */
static void set_urgencies(routing *self) {
    path_graph *paths = &self->paths;
    for (arc *step = paths->arcs; step < paths->arcs + paths->arc_count; step++)
        if (step->sink >= 0)
            step->wire_ns =
                self->nets[step->driver].wires.branches[self->sinks[step->sink].branch].delay_ns;
    paths_analyse(paths);
    for (int i = 0; i < self->sink_count; i++)
        self->sinks[i].urgency *= URGENCY_DECAY;
    for (const arc *step = paths->arcs; step < paths->arcs + paths->arc_count; step++) {
        float share = fmaxf(paths_through(paths, step) / paths->worst_ns, 0);
        if (step->sink >= 0)
            self->sinks[step->sink].urgency =
                fmaxf(self->sinks[step->sink].urgency, URGENCY_MAX * powf(share, URGENCY_POWER));
    }
}

/* Returns how many wires are overused. */
static int raise_prices(routing *self) {
    int overused = 0;
    for (maze_wire *wire = self->search.wires; wire < self->search.wires + self->chip.wire_count;
         wire++) {
        if (wire->users > 1) {
            wire->price += PRICE_RISE * (float)(wire->users - 1);
            overused++;
        }
    }
    return overused;
}

static void negotiate(routing *self) {
    self->search.crowding_cost = FIRST_CROWDING_COST;
    for (int round = 0, overused = INT32_MAX; overused > 0; round++) {
        if (round == ROUNDS_MAX)
            give_up("the router gave up with %d wires overused: try another seed", overused);
        for (net *one = self->nets; one < self->nets + self->net_count; one++)
            if (prune(self, one, overused > SETTLING_WIRES))
                route_net(self, one);
        set_urgencies(self);
        overused = raise_prices(self);
        self->search.crowding_cost =
            fminf(self->search.crowding_cost * CROWDING_GROWTH, CROWDING_COST_MAX);
        if (round % REPORT_ROUNDS == 0 || overused == 0)
            fprintf(stderr, "routing: round %3d, %6d wires overused, %5.1f ns\n", round, overused,
                    self->paths.worst_ns);
    }
}

int main(int argc, char **argv) {
    static routing self;
    if (argc != 3)
        give_up("usage: router CHIP_DATABASE SPEED_GRADE < design");
    chip_load(&self.chip, argv[1], (int)strtol(argv[2], NULL, 10));
    maze_start(&self.search, &self.chip);
    read_design(&self);
    negotiate(&self);
    for (const net *one = self.nets; one < self.nets + self.net_count; one++) {
        const branch *branches = one->wires.branches;
        for (int i = 0; i < one->wires.count; i++) {
            chip_print_step(&self.chip, i ? branches[branches[i].parent].wire : -1,
                            branches[i].wire, stdout);
            putchar(i + 1 < one->wires.count ? ';' : '\n');
        }
    }
    return fflush(stdout) != 0;
}
