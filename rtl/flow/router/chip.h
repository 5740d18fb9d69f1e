/* The ECP5's wires and switches, read from nextpnr 0.11's chip database. */
#pragma once
#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>

/* A switch between two wires. */
typedef struct {
    int wire; /* at its other end */
    uint16_t speed_class;
    uint16_t lut_swap; /* if it feeds one input of a LUT from another's pin */
} link;

/* How far a slice's LUTs can have their inputs swapped. */
typedef enum { SWAP_NONE, SWAP_IN_PAIRS, SWAP_ANY } swap_rule;

/* A track can lead on to any part of the chip. Every other wire leads only to pins nearby. */
typedef struct {
    int first_link; /* a track's are to other tracks; another wire's come from what feeds it */
    uint8_t left, right, bottom, top; /* the tiles in which it can be left */
    uint8_t length;                   /* in tiles, as its name has it */
    bool is_track;
} wire_facts;

typedef struct {
    float base_ns, per_load_ns;
} link_speed;

typedef struct {
    const void *database;
    int *first_wire; /* of each tile */
    int wire_count;
    wire_facts *wires;
    link *links;
    link_speed *speeds;
} chip_graph;

void chip_load(chip_graph *chip, const char *path, int speed_grade);

/* The wire at a port of the site with this name. */
int chip_pin(const chip_graph *chip, int x, int y, const char *site, const char *port,
             bool is_output);

bool chip_allows(link way, swap_rule rule);

/* In the form of nextpnr's ROUTING attribute. With no switch, `from` is -1. */
void chip_print_step(const chip_graph *chip, int from, int to, FILE *out);
