/* Static timing analysis, over the graph of rtl/flow/netlist.py. */
#pragma once

/* A step of a path: a wire, then a way through a cell. */
typedef struct {
    int from, to;     /* nodes */
    int driver, sink; /* the wire's ends, as the program numbers them; -1 for a fixed wire */
    float cell_ns;
    float wire_ns; /* for the program to set */
} arc;

typedef struct {
    int node_count, arc_count;
    arc *arcs; /* each after those that lead to it */
    float *before_ns, *after_ns;
    float worst_ns;
} path_graph;

void paths_read(path_graph *graph);
void paths_analyse(path_graph *graph);

/* The slowest path through an arc. */
static inline float paths_through(const path_graph *graph, const arc *step) {
    return graph->before_ns[step->from] + step->wire_ns + step->cell_ns + graph->after_ns[step->to];
}
