#include "tiles.h"

#include <stdlib.h>

enum { WHOLE_TILE_ONE_IN = 40, BLOCK_REACH = 12, NOBODY = -1 };

static bool has_site(const design *chip, int x, int y, int kind) {
    return x >= 0 && y >= 0 && x < chip->width && y < chip->height && chip->sites[y][x] == kind;
}

static const object *first_in(const tile *place, const design *chip) {
    return place->count ? &chip->objects[place->objects[0]] : NULL;
}

/* Whether a loose object fits in a tile once another has left it. */
static bool fits(const tile *place, const design *chip, int arriving, int leaving) {
    const object *guest = &chip->objects[arriving];
    if (place->count && first_in(place, chip)->kind != KIND_LOOSE)
        return false;
    if (place->luts + guest->luts - (leaving == NOBODY ? 0 : chip->objects[leaving].luts) >
        TILE_LUTS)
        return false;
    if (!guest->control)
        return true;
    int slices = 1;
    int half_full = 1;
    int enables[TILE_OBJECTS + 1] = {guest->enable}; /* of the slices with one flip-flop */
    for (int i = 0; i < place->count; i++) {
        const object *other = &chip->objects[place->objects[i]];
        if (place->objects[i] == leaving || !other->control)
            continue;
        if (other->control != guest->control)
            return false;
        int mate = 0;
        while (mate < half_full && enables[mate] != other->enable)
            mate++;
        if (mate < half_full) {
            enables[mate] = enables[--half_full];
        } else {
            enables[half_full++] = other->enable;
            slices++;
        }
    }
    return slices <= TILE_SLICES;
}

static void add_step(move *proposed, int index, spot from, spot to) {
    proposed->objects[proposed->count] = index;
    proposed->from[proposed->count] = from;
    proposed->to[proposed->count++] = to;
}

static void add_tile(move *proposed, const tile_grid *grid, spot from, spot to) {
    const tile *place = &grid->at[from.y][from.x];
    for (int i = 0; i < place->count; i++)
        add_step(proposed, place->objects[i], from, to);
}

static spot shifted(spot at, int dx) {
    return (spot){(uint8_t)(at.x + dx), at.y};
}

/* Moves a row of tiles. Those that it displaces keep their order, and no chain may be cut. */
static bool propose_row(const tile_grid *grid, const design *chip, spot from, spot to, int length,
                        move *proposed) {
    if (!has_site(chip, to.x + length - 1, to.y, KIND_LOOSE))
        return false;
    bool overlaps = from.y == to.y && abs(from.x - to.x) < length;
    int displaced = overlaps ? abs(from.x - to.x) : length;
    spot first = overlaps && to.x > from.x ? shifted(from, length) : to;
    spot vacated = overlaps && to.x < from.x ? shifted(to, length) : from;
    const object *left = first_in(&grid->at[first.y][first.x], chip);
    const object *right = first_in(&grid->at[first.y][first.x + displaced - 1], chip);
    if ((left && left->piece > 0) || (right && right->piece + 1 < right->pieces))
        return false;
    for (int i = 0; i < length; i++)
        add_tile(proposed, grid, shifted(from, i), shifted(to, i));
    for (int i = 0; i < displaced; i++)
        add_tile(proposed, grid, shifted(first, i), shifted(vacated, i));
    return true;
}

bool tiles_propose(const tile_grid *grid, const design *chip, int index, int x, int y, rng *random,
                   move *proposed) {
    const object *mover = &chip->objects[index];
    spot from = chip->at[index];
    proposed->count = 0;
    if (mover->kind == KIND_FIXED)
        return false;
    if (mover->kind > KIND_RIGID) {
        int near_x = x;
        int near_y = y;
        for (int tries = 0; tries < 100 && !has_site(chip, x, y, mover->kind); tries++) {
            x = near_x + rng_between(random, -BLOCK_REACH, BLOCK_REACH) / 2;
            y = near_y + rng_between(random, -BLOCK_REACH, BLOCK_REACH) * (1 + tries % 2);
        }
    }
    if (!has_site(chip, x, y, mover->kind == KIND_RIGID ? KIND_LOOSE : mover->kind) ||
        (x == from.x && y == from.y))
        return false;
    spot to = {(uint8_t)x, (uint8_t)y};
    if (mover->kind > KIND_RIGID) {
        add_tile(proposed, grid, from, to);
        add_tile(proposed, grid, to, from);
        return true;
    }
    if (mover->kind == KIND_RIGID || rng_below(random, WHOLE_TILE_ONE_IN) == 0)
        return has_site(chip, x - mover->piece, y, KIND_LOOSE) &&
               propose_row(grid, chip, shifted(from, -mover->piece), shifted(to, -mover->piece),
                           mover->pieces, proposed);

    const tile *place = &grid->at[y][x];
    add_step(proposed, index, from, to);
    if (fits(place, chip, index, NOBODY))
        return true;
    int other = place->objects[rng_below(random, place->count)];
    add_step(proposed, other, to, from);
    return fits(place, chip, index, other) && fits(&grid->at[from.y][from.x], chip, other, index);
}

static void put(tile_grid *grid, const design *chip, int index, spot to) {
    tile *place = &grid->at[to.y][to.x];
    place->objects[place->count++] = index;
    place->luts += chip->objects[index].luts;
}

void tiles_apply(tile_grid *grid, const design *chip, const move *chosen) {
    for (int i = 0; i < chosen->count; i++) {
        tile *place = &grid->at[chosen->from[i].y][chosen->from[i].x];
        int *entry = place->objects;
        while (*entry != chosen->objects[i])
            entry++;
        *entry = place->objects[--place->count];
        place->luts -= chip->objects[chosen->objects[i]].luts;
    }
    for (int i = 0; i < chosen->count; i++)
        put(grid, chip, chosen->objects[i], chosen->to[i]);
}

static bool has_room(const tile_grid *grid, const design *chip, int index, spot at) {
    const object *guest = &chip->objects[index];
    if (guest->kind == KIND_LOOSE)
        return has_site(chip, at.x, at.y, KIND_LOOSE) &&
               fits(&grid->at[at.y][at.x], chip, index, NOBODY);
    for (int x = at.x; x < at.x + guest->pieces; x++)
        if (!has_site(chip, x, at.y, guest->kind == KIND_RIGID ? KIND_LOOSE : guest->kind) ||
            grid->at[at.y][x].count)
            return false;
    return true;
}

static bool find_room(const tile_grid *grid, const design *chip, int index, spot *found) {
    spot wanted = chip->at[index];
    for (int distance = 0; distance < 2 * GRID; distance++) {
        for (int i = 0; i < 4 * distance + 2; i++) {
            int dx = i / 2 - distance;
            int x = wanted.x + dx;
            int y = wanted.y + (i % 2 ? 1 : -1) * (distance - abs(dx));
            *found = (spot){(uint8_t)x, (uint8_t)y};
            if (x >= 0 && y >= 0 && x < GRID && y < GRID && has_room(grid, chip, index, *found))
                return true;
        }
    }
    return false;
}

/* The design lists what is hardest to fit first. */
bool tiles_legalize(tile_grid *grid, design *chip) {
    for (int i = 0; i < chip->object_count; i++) {
        if (chip->objects[i].kind == KIND_FIXED)
            continue;
        spot site;
        if (chip->objects[i].piece)
            site = shifted(chip->at[i - 1], 1);
        else if (!find_room(grid, chip, i, &site))
            return false;
        chip->at[i] = site;
        put(grid, chip, i, site);
    }
    return true;
}
