/* Objects as electric charges on the grid: the field pushes them from where they overlap to where
 * there is room. */
#pragma once
#include "design.h"

typedef struct {
    float x, y;
} point;

typedef struct {
    int width, height;
    float room[GRID][GRID]; /* in tiles; by y and x, as is the rest */
    float total_room;
    float charge[GRID][GRID];
    float potential[GRID][GRID];
    float cosines_x[GRID][GRID], cosines_y[GRID][GRID]; /* by frequency and place */
} field;

/* For the objects that go on sites of this kind. A site's room is shared with the tiles within
 * `blur` of it. */
void field_start(field *plane, const design *chip, int kind, int blur);

void field_clear(field *plane);
void field_add(field *plane, point at, float area);

/* How much of the charge so far has no room. */
float field_overflow(const field *plane);

void field_solve(field *plane);
point field_slope(const field *plane, point at);
