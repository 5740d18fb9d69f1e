#include "spread.h"

#include <math.h>
#include <string.h>

#include "field.h"

enum { STEP_MAX = 6000, SURVEY_STEPS = 10, REPORT_STEPS = 250, PINS_MAX = 512 };
enum { LOGIC_FILLERS = 12000, RAM_FILLERS = 1000, FILLERS = LOGIC_FILLERS + RAM_FILLERS };
enum { LOGIC, RAMS, PLANES, NO_PLANE = PLANES };
#define SETTLING_STEPS 900
#define LUT_AREA 0.15F
#define FLOP_AREA 0.07F
#define SWELLING_MAX 6.0F
#define FIRST_REPULSION 0.002F
#define REPULSION_GROWTH 1.005F
#define RAM_FORCE 200.0F /* as a RAM has many more wires for its area */
#define LAST_STRIDE 0.3F
#define FULLEST 0.95F
#define SETTLED_OVERFLOW 0.1F

/* An object, or one of the fillers that take up the room left over. */
typedef struct {
    point at, slope, momentum;
    float energy; /* the recent square of its slope */
    float area, swelling;
    int plane;
} body;

typedef struct {
    design *chip;
    wiring *wires;
    timing *paths;
    int count;
    body *bodies;
    field planes[PLANES];
    float repulsion, overflow;
} descent;

static float clamp(float value, float low, float high) {
    return fminf(fmaxf(value, low), high);
}

static float fraction(rng *random) {
    return (float)rng_below(random, 1 << 20) / (1 << 20);
}

static void start_bodies(descent *self, rng *random) {
    const design *chip = self->chip;
    for (int i = 0; i < self->count; i++) {
        body *one = &self->bodies[i];
        one->swelling = 1;
        one->at = (point){(float)(chip->width - 2) * fraction(random),
                          (float)(chip->height - 2) * fraction(random)};
        if (i >= chip->object_count) {
            one->plane = i - chip->object_count < LOGIC_FILLERS ? LOGIC : RAMS;
            continue;
        }
        const object *thing = &chip->objects[i];
        one->plane = thing->kind <= KIND_RIGID ? LOGIC : thing->kind == KIND_RAM ? RAMS : NO_PLANE;
        one->area = thing->kind != KIND_LOOSE ? 1 : thing->luts ? LUT_AREA : FLOP_AREA;
        one->at = thing->kind == KIND_FIXED ? (point){chip->at[i].x, chip->at[i].y}
                                            : (point){(one->at.x + 5 * (float)chip->width) / 11,
                                                      (one->at.y + 5 * (float)chip->height) / 11};
    }
}

/* The slope of a smooth maximum less a smooth minimum, along one axis. */
static void pull_ends(float *places, int count, float softness) {
    float low = places[0];
    float high = places[0];
    for (int i = 1; i < count; i++) {
        low = fminf(low, places[i]);
        high = fmaxf(high, places[i]);
    }
    float lowness[PINS_MAX];
    float low_sum = 0;
    float high_sum = 0;
    for (int i = 0; i < count; i++) {
        /* Close enough to an exponential, and cheaper. */
        float above = 1 + (places[i] - low) / (4 * softness);
        float below = 1 + (high - places[i]) / (4 * softness);
        low_sum += lowness[i] = 1 / (above * above * above * above);
        high_sum += places[i] = 1 / (below * below * below * below);
    }
    for (int i = 0; i < count; i++)
        places[i] = places[i] / high_sum - lowness[i] / low_sum;
}

static void pull_nets(descent *self, float softness) {
    const design *chip = self->chip;
    for (int net = 0; net < chip->net_count; net++) {
        const int *pins = &chip->net_pins[chip->net_start[net]];
        int count = chip->net_start[net + 1] - chip->net_start[net];
        float xs[PINS_MAX];
        float ys[PINS_MAX];
        if (count < 2 || count > PINS_MAX)
            continue;
        for (int i = 0; i < count; i++) {
            xs[i] = self->bodies[pins[i]].at.x;
            ys[i] = self->bodies[pins[i]].at.y;
        }
        pull_ends(xs, count, softness);
        pull_ends(ys, count, softness);
        for (int i = 0; i < count; i++) {
            self->bodies[pins[i]].slope.x += self->wires->nets[net].detour * xs[i];
            self->bodies[pins[i]].slope.y += self->wires->nets[net].detour * ys[i];
        }
    }
}

static void pull_springs(descent *self, float softness) {
    const timing *paths = self->paths;
    for (int i = 0; i < self->chip->object_count; i++) {
        body *one = &self->bodies[i];
        for (int at = paths->spring_start[i]; at < paths->spring_start[i + 1]; at++) {
            point other = self->bodies[paths->springs[at].other].at;
            float strength = paths->springs[at].stiffness * TIMING_TILE_NS;
            one->slope.x += strength * clamp((one->at.x - other.x) / (2 * softness), -1, 1);
            one->slope.y += strength * clamp((one->at.y - other.y) / (2 * softness), -1, 1);
        }
    }
}

static void push_apart(descent *self) {
    body *fillers = self->bodies + self->chip->object_count;
    float used[PLANES + 1] = {0};
    for (int plane = 0; plane < PLANES; plane++)
        field_clear(&self->planes[plane]);
    for (const body *one = self->bodies; one < fillers; one++) {
        used[one->plane] += one->area * one->swelling;
        if (one->plane != NO_PLANE)
            field_add(&self->planes[one->plane], one->at, one->area * one->swelling);
    }
    self->overflow = field_overflow(&self->planes[LOGIC]);
    for (body *one = fillers; one < fillers + FILLERS; one++) {
        one->area = fmaxf(self->planes[one->plane].total_room - used[one->plane], 1) /
                    (float)(one->plane == LOGIC ? LOGIC_FILLERS : RAM_FILLERS);
        field_add(&self->planes[one->plane], one->at, one->area);
    }
    for (int plane = 0; plane < PLANES; plane++)
        field_solve(&self->planes[plane]);
    for (body *one = self->bodies; one < fillers + FILLERS; one++) {
        if (one->plane == NO_PLANE)
            continue;
        float force =
            self->repulsion * one->area * one->swelling * (one->plane == RAMS ? RAM_FORCE : 1);
        point slope = field_slope(&self->planes[one->plane], one->at);
        one->slope.x += force * slope.x;
        one->slope.y += force * slope.y;
    }
}

/* Adam's rule. The pieces of a chain follow the first. */
static void step_down(descent *self, float stride) {
    const design *chip = self->chip;
    for (int i = 0; i < self->count; i++) {
        body *one = &self->bodies[i];
        const object *thing = i < chip->object_count ? &chip->objects[i] : &(object){.pieces = 1};
        if (thing->piece) {
            one->at = (point){one[-1].at.x + 1, one[-1].at.y};
        } else if (thing->kind != KIND_FIXED) {
            point slope = {0, 0};
            for (int piece = 0; piece < thing->pieces; piece++)
                slope = (point){slope.x + one[piece].slope.x, slope.y + one[piece].slope.y};
            one->momentum.x += 0.1F * (slope.x - one->momentum.x);
            one->momentum.y += 0.1F * (slope.y - one->momentum.y);
            one->energy += 0.02F * (slope.x * slope.x + slope.y * slope.y - one->energy);
            float scale = stride / sqrtf(one->energy + 1e-12F);
            one->at.x = clamp(one->at.x - scale * one->momentum.x, 1,
                              (float)(chip->width - 1 - thing->pieces));
            one->at.y = clamp(one->at.y - scale * one->momentum.y, 1, (float)(chip->height - 2));
        }
        one->slope = (point){0, 0};
    }
}

static void survey(descent *self) {
    design *chip = self->chip;
    for (int i = 0; i < chip->object_count; i++)
        chip->at[i] =
            (spot){(uint8_t)lroundf(self->bodies[i].at.x), (uint8_t)lroundf(self->bodies[i].at.y)};
    wiring_measure(self->wires, chip);
    wiring_update(self->wires, chip);
    timing_update(self->paths, chip);
}

static void swell(descent *self) {
    const design *chip = self->chip;
    float used[PLANES + 1] = {0};
    for (const body *one = self->bodies; one < self->bodies + chip->object_count; one++)
        used[one->plane] += one->area * one->swelling;
    for (int i = 0; i < chip->object_count; i++) {
        body *one = &self->bodies[i];
        if (one->plane == NO_PLANE)
            continue;
        float restraint =
            fminf(1, FULLEST * self->planes[one->plane].total_room / used[one->plane]);
        float load = self->wires->load[chip->at[i].y][chip->at[i].x];
        one->swelling = clamp(one->swelling * restraint * (1 + 0.08F * clamp(load - 1, -1, 1)), 1,
                              SWELLING_MAX);
    }
}

void spread(design *chip, wiring *wires, timing *paths, rng *random) {
    descent *self = allocate(1, sizeof *self);
    *self =
        (descent){chip, wires, paths, chip->object_count + FILLERS, .repulsion = FIRST_REPULSION};
    self->bodies = allocate(self->count, sizeof(body));
    field_start(&self->planes[LOGIC], chip, KIND_LOOSE, 0);
    field_start(&self->planes[RAMS], chip, KIND_RAM, 1);
    start_bodies(self, random);
    int settled_steps = 0;
    for (int step = 0; step < STEP_MAX && settled_steps < SETTLING_STEPS; step++) {
        push_apart(self);
        float softness = 0.4F + 6 * self->overflow * self->overflow;
        pull_nets(self, softness);
        pull_springs(self, softness);
        step_down(self, LAST_STRIDE + 1.5F * self->overflow);
        bool is_settled = self->overflow < SETTLED_OVERFLOW;
        self->repulsion *= is_settled ? 0.998F : REPULSION_GROWTH;
        settled_steps += self->overflow < 2 * SETTLED_OVERFLOW;
        if (step % SURVEY_STEPS == 0)
            survey(self);
        if (step % SURVEY_STEPS == 0 && self->overflow < 3 * SETTLED_OVERFLOW)
            swell(self);
        if (step % REPORT_STEPS == 0)
            fprintf(stderr,
                    "spreading: overlap %4.2f, length %7.0f, at most %3.0f tracks, %5.1f ns\n",
                    self->overflow, wires->length, wires->peak_tracks, paths->graph.worst_ns);
    }
    survey(self);
    free(self->bodies);
    free(self);
}
