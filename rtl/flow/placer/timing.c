#include "timing.h"

#include <math.h>
#include <string.h>

/* In tile-lengths of wire for a nanosecond. */
#define CRITICAL_STIFFNESS 12.0F
#define SLACK_STIFFNESS 0.6F
#define STIFFNESS_MAX 600.0F
#define STIFFNESS_INERTIA 0.9F

void timing_start(timing *paths, const design *chip, float goal_ns) {
    paths->goal_ns = goal_ns;
    paths_read(&paths->graph);
    paths->stiffness = allocate(paths->graph.arc_count, sizeof(float));
    paths->spring_start = allocate(chip->object_count + 1, sizeof(int));
    paths->springs = allocate(2 * paths->graph.arc_count, sizeof(spring));
}

static bool is_spring(const timing *paths, int index) {
    return paths->stiffness[index] > SLACK_STIFFNESS &&
           paths->graph.arcs[index].driver != paths->graph.arcs[index].sink;
}

static void list_springs(timing *paths, const design *chip) {
    int *start = paths->spring_start;
    memset(start, 0, (size_t)(chip->object_count + 1) * sizeof *start);
    for (int i = 0; i < paths->graph.arc_count; i++) {
        if (is_spring(paths, i)) {
            start[paths->graph.arcs[i].driver]++;
            start[paths->graph.arcs[i].sink]++;
        }
    }
    for (int i = 0; i < chip->object_count; i++)
        start[i + 1] += start[i];
    for (int i = 0; i < paths->graph.arc_count; i++) {
        const arc *step = &paths->graph.arcs[i];
        if (is_spring(paths, i)) {
            paths->springs[--start[step->driver]] = (spring){step->sink, paths->stiffness[i]};
            paths->springs[--start[step->sink]] = (spring){step->driver, paths->stiffness[i]};
        }
    }
}

void timing_update(timing *paths, const design *chip) {
    for (arc *step = paths->graph.arcs; step < paths->graph.arcs + paths->graph.arc_count; step++)
        if (step->driver >= 0)
            step->wire_ns = timing_wire_ns(chip->at[step->driver], chip->at[step->sink]);
    paths_analyse(&paths->graph);
    float critical_ns = fmaxf(paths->goal_ns, 0.85F * paths->graph.worst_ns);
    for (int i = 0; i < paths->graph.arc_count; i++) {
        float share = paths_through(&paths->graph, &paths->graph.arcs[i]) / critical_ns;
        float wanted =
            share < 0.8F ? 0 : fminf(CRITICAL_STIFFNESS * powf(share, 16), STIFFNESS_MAX);
        paths->stiffness[i] =
            STIFFNESS_INERTIA * paths->stiffness[i] + (1 - STIFFNESS_INERTIA) * wanted;
    }
    list_springs(paths, chip);
}
