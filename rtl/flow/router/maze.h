/* Finds the cheapest way from a net's wires to one more pin, where a wire that other nets hold, or
 * have fought over, costs more. */
#pragma once
#include "chip.h"

/* A wire of a net's tree. Its parent comes before it. */
typedef struct {
    int wire, parent;
    uint16_t speed_class;
    uint16_t loads;
    float delay_ns; /* from the source */
} branch;

typedef struct {
    int count, capacity;
    branch *branches;
} tree;

typedef struct {
    int wire;
    swap_rule swaps;
    float urgency; /* from 0, where only crowding counts, towards 1, where only delay does */
    int branch;    /* its end in the tree, or -1 */
} connection;

typedef struct {
    int first_link, end_link;
    uint8_t left, right, bottom, top;
    uint16_t users;
    uint16_t speed_class; /* of the switch by which the search came */
    float price;          /* rises for good with each round in which it is overused */
    float cost;           /* from the tree, or to the pin */
    int neighbour;        /* on that way */
    unsigned visit;
} maze_wire;

typedef struct {
    float estimate;
    int wire;
} candidate;

/* The last switch of a track, on the way to the pin. */
typedef struct {
    unsigned visit;
    float cost;
    link onward;
} exit_way;

typedef struct {
    const chip_graph *chip;
    maze_wire *wires;
    exit_way *exits;
    float crowding_cost; /* of each other user of a wire, in its price */
    unsigned visit;
    int heap_count;
    candidate *heap;
} maze;

void maze_start(maze *self, const chip_graph *chip);

/* Adds the way to the tree, and counts its wires as used. */
void maze_connect(maze *self, tree *net, connection *sink);

int tree_add(tree *net, branch added);
