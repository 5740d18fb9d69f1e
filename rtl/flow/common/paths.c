#include "paths.h"

#include <math.h>

#include "input.h"

enum { NODE_LAUNCH, NODE_CAPTURE, UNREACHED_NS = -1000 };

void paths_read(path_graph *graph) {
    graph->node_count = read_number();
    graph->arc_count = read_number();
    graph->arcs = allocate(graph->arc_count, sizeof(arc));
    graph->before_ns = allocate(graph->node_count, sizeof(float));
    graph->after_ns = allocate(graph->node_count, sizeof(float));
    for (arc *step = graph->arcs; step < graph->arcs + graph->arc_count; step++) {
        step->from = read_number();
        step->to = read_number();
        step->driver = read_number();
        step->sink = read_number();
        step->cell_ns = (float)read_number() / 1000;
    }
}

void paths_analyse(path_graph *graph) {
    float *before = graph->before_ns;
    float *after = graph->after_ns;
    for (int node = 0; node < graph->node_count; node++)
        before[node] = after[node] = UNREACHED_NS;
    before[NODE_LAUNCH] = after[NODE_CAPTURE] = 0;
    for (const arc *step = graph->arcs; step < graph->arcs + graph->arc_count; step++)
        before[step->to] =
            fmaxf(before[step->to], before[step->from] + step->wire_ns + step->cell_ns);
    for (const arc *step = graph->arcs + graph->arc_count; step-- > graph->arcs;)
        after[step->from] =
            fmaxf(after[step->from], after[step->to] + step->wire_ns + step->cell_ns);
    graph->worst_ns = before[NODE_CAPTURE];
}
