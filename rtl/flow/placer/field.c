#include "field.h"

#include <math.h>
#include <string.h>

#include "base/util.h"

static void fill_cosines(float cosines[GRID][GRID], int size) {
    for (int wave = 0; wave < size; wave++)
        for (int i = 0; i < size; i++)
            cosines[wave][i] =
                (float)(sqrt((wave ? 2.0 : 1.0) / size) * cos(M_PI * wave * (i + 0.5) / size));
}

void field_start(field *plane, const design *chip, int kind, int blur) {
    *plane = (field){.width = chip->width, .height = chip->height};
    fill_cosines(plane->cosines_x, chip->width);
    fill_cosines(plane->cosines_y, chip->height);
    float share = 1 / (float)((2 * blur + 1) * (2 * blur + 1));
    for (int y = 0; y < chip->height; y++) {
        for (int x = 0; x < chip->width; x++) {
            if (chip->sites[y][x] != kind)
                continue;
            plane->total_room++;
            for (int dy = -blur; dy <= blur; dy++)
                for (int dx = -blur; dx <= blur; dx++)
                    plane->room[clamp_int(y + dy, 0, chip->height - 1)]
                               [clamp_int(x + dx, 0, chip->width - 1)] += share;
        }
    }
}

void field_clear(field *plane) {
    memset(plane->charge, 0, sizeof plane->charge);
}

void field_add(field *plane, point at, float area) {
    int x = (int)at.x;
    int y = (int)at.y;
    float right = at.x - (float)x;
    float up = at.y - (float)y;
    plane->charge[y][x] += area * (1 - right) * (1 - up);
    plane->charge[y][x + 1] += area * right * (1 - up);
    plane->charge[y + 1][x] += area * (1 - right) * up;
    plane->charge[y + 1][x + 1] += area * right * up;
}

float field_overflow(const field *plane) {
    float excess = 0;
    float total = 0;
    for (int y = 0; y + 1 < plane->height; y += 2) {
        for (int x = 0; x + 1 < plane->width; x += 2) {
            float balance = 0;
            for (int i = 0; i < 4; i++) {
                total += plane->charge[y + i / 2][x + i % 2];
                balance += plane->charge[y + i / 2][x + i % 2] - plane->room[y + i / 2][x + i % 2];
            }
            excess += fmaxf(balance, 0);
        }
    }
    return excess / total;
}

/* Transforms the columns, and turns the grid on its side, so that two calls do both axes. */
static void transform(float grid[GRID][GRID], float cosines[GRID][GRID], int size,
                      bool is_inverse) {
    float sums[GRID][GRID] = {{0}};
    for (int out = 0; out < size; out++) {
        for (int in = 0; in < size; in++) {
            float weight = is_inverse ? cosines[in][out] : cosines[out][in];
            for (int column = 0; column < GRID; column++)
                sums[out][column] += weight * grid[in][column];
        }
    }
    for (int row = 0; row < GRID; row++)
        for (int column = 0; column < GRID; column++)
            grid[row][column] = sums[column][row];
}

/* Poisson's equation, by cosine transforms. */
void field_solve(field *plane) {
    for (int y = 0; y < GRID; y++)
        for (int x = 0; x < GRID; x++)
            plane->potential[y][x] = plane->charge[y][x] - plane->room[y][x];
    transform(plane->potential, plane->cosines_y, plane->height, false);
    transform(plane->potential, plane->cosines_x, plane->width, false);
    for (int v = 0; v < plane->height; v++) {
        for (int u = 0; u < plane->width; u++) {
            float across = (float)M_PI * (float)u / (float)plane->width;
            float along = (float)M_PI * (float)v / (float)plane->height;
            plane->potential[v][u] *= u + v ? 1 / (across * across + along * along) : 0;
        }
    }
    transform(plane->potential, plane->cosines_y, plane->height, true);
    transform(plane->potential, plane->cosines_x, plane->width, true);
}

point field_slope(const field *plane, point at) {
    int x = (int)at.x;
    int y = (int)at.y;
    float right = at.x - (float)x;
    float up = at.y - (float)y;
    const float *low = &plane->potential[y][x];
    const float *high = &plane->potential[y + 1][x];
    return (point){(low[1] - low[0]) * (1 - up) + (high[1] - high[0]) * up,
                   (high[0] - low[0]) * (1 - right) + (high[1] - low[1]) * right};
}
