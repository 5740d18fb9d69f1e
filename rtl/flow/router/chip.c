#include "chip.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>

#include "../common/input.h"
#include "base/util.h"

/* The database's records. An offset counts from where it is stored. */
#pragma pack(push, 1)
typedef struct {
    int32_t offset, count;
} slice;
typedef struct {
    int16_t x, y;
} shift;
typedef struct {
    shift at;
    int32_t wire, port, direction;
} site_pin;
typedef struct {
    int32_t name, type, z;
    slice pins;
} site_record;
typedef struct {
    shift from_at, to_at;
    int16_t from, to, speed_class, kinds, lut_swap, padding;
} switch_record;
typedef struct {
    shift at;
    int32_t index;
} switch_place;
typedef struct {
    int32_t name, kinds;
    slice feeders, fed, pins;
} wire_record;
typedef struct {
    slice sites, wires, switches;
} tile_record;
typedef struct {
    int32_t least_base, base, least_per_load, per_load;
} speed_record;
typedef struct {
    slice cells, switches;
} grade_record;
typedef struct {
    int32_t width, height, tile_count, name_count;
    slice tile_kinds, kind_of_tile, unused[5], grades;
} chip_record;
#pragma pack(pop)

enum { IS_SWAP = 0x4000, SLOWEST_GRADE = 6, GRID_MAX = 128, GRADES = 4 };

static const void *follow(const int32_t *offset) {
    return (const char *)offset + *offset;
}

#define ITEMS(type, list) ((const type *)follow(&(list).offset))

static int width_of(const chip_graph *chip) {
    return ((const chip_record *)chip->database)->width;
}

static const tile_record *tile_at(const chip_graph *chip, int tile) {
    const chip_record *all = chip->database;
    return &ITEMS(tile_record, all->tile_kinds)[ITEMS(int32_t, all->kind_of_tile)[tile]];
}

static int shifted(const chip_graph *chip, int tile, shift by) {
    return tile + by.y * width_of(chip) + by.x;
}

static int tile_of(const chip_graph *chip, int wire) {
    int low = 0;
    for (int high = ((const chip_record *)chip->database)->tile_count; high - low > 1;) {
        int middle = (low + high) / 2;
        *(chip->first_wire[middle] <= wire ? &low : &high) = middle;
    }
    return low;
}

static const wire_record *record_of(const chip_graph *chip, int tile, int wire) {
    return &ITEMS(wire_record, tile_at(chip, tile)->wires)[wire - chip->first_wire[tile]];
}

typedef struct {
    const switch_record *record;
    int tile, from, to;
} switch_view;

static switch_view view_switch(const chip_graph *chip, int wire_tile, const slice *list,
                               int index) {
    const switch_place *place = &ITEMS(switch_place, *list)[index];
    int tile = shifted(chip, wire_tile, place->at);
    const switch_record *record =
        &ITEMS(switch_record, tile_at(chip, tile)->switches)[place->index];
    return (switch_view){record, tile,
                         chip->first_wire[shifted(chip, tile, record->from_at)] + record->from,
                         chip->first_wire[shifted(chip, tile, record->to_at)] + record->to};
}

static const void *read_database(const char *path) {
    FILE *file = fopen(path, "rb");
    long size = file && fseek(file, 0, SEEK_END) == 0 ? ftell(file) : 0;
    int32_t *bytes = allocate((int)size, 1);
    if (size < 4 || fseek(file, 0, SEEK_SET) != 0 || fread(bytes, (size_t)size, 1, file) != 1)
        give_up("cannot read %s", path);
    fclose(file);
    const chip_record *all = follow(bytes);
    if (*bytes < 0 || *bytes > size - (long)sizeof *all || all->width > GRID_MAX ||
        all->tile_count != all->width * all->height || all->grades.count != GRADES)
        give_up("%s is not a chip database of nextpnr 0.11", path);
    return all;
}

/* The general wires are named like H02E0101. What feeds one is a track too, but for the clock
 * network, which nextpnr routes. */
static void classify(chip_graph *chip, int tile, int wire) {
    const wire_record *record = record_of(chip, tile, wire);
    const char *name = follow(&record->name);
    wire_facts *facts = &chip->wires[wire];
    if ((name[0] == 'H' || name[0] == 'V') && name[1] == '0' && isdigit((unsigned char)name[2]))
        facts->length = (uint8_t)(name[2] - '0');
    facts->left = facts->right = (uint8_t)(tile % width_of(chip));
    facts->bottom = facts->top = (uint8_t)(tile / width_of(chip));
    for (int i = 0; i < record->fed.count; i++) {
        int x = tile % width_of(chip) + ITEMS(switch_place, record->fed)[i].at.x;
        int y = tile / width_of(chip) + ITEMS(switch_place, record->fed)[i].at.y;
        facts->left = (uint8_t)min_int(facts->left, x);
        facts->right = (uint8_t)max_int(facts->right, x);
        facts->bottom = (uint8_t)min_int(facts->bottom, y);
        facts->top = (uint8_t)max_int(facts->top, y);
    }
}

static bool is_clock_wire(const wire_record *record) {
    const char *name = follow(&record->name);
    return name[1] == '_' && strchr("GLR", name[0]);
}

static void mark_track(chip_graph *chip, int wire) {
    if (chip->wires[wire].is_track)
        return;
    int tile = tile_of(chip, wire);
    const wire_record *record = record_of(chip, tile, wire);
    if (is_clock_wire(record))
        return;
    chip->wires[wire].is_track = true;
    for (int i = 0; i < record->feeders.count; i++) {
        int feeder = view_switch(chip, tile, &record->feeders, i).from;
        if (chip->wires[feeder].length == 0)
            mark_track(chip, feeder);
    }
}

static int list_links(chip_graph *chip, int tile, int wire, int count) {
    const wire_record *record = record_of(chip, tile, wire);
    bool is_track = chip->wires[wire].is_track;
    const slice *list = is_track ? &record->fed : &record->feeders;
    chip->wires[wire].first_link = count;
    for (int i = 0; i < list->count && !is_clock_wire(record); i++) {
        switch_view way = view_switch(chip, tile, list, i);
        if (!is_track || chip->wires[way.to].is_track)
            chip->links[count++] =
                (link){is_track ? way.to : way.from, (uint16_t)way.record->speed_class,
                       (uint16_t)way.record->lut_swap};
    }
    return count;
}

void chip_load(chip_graph *chip, const char *path, int speed_grade) {
    const chip_record *all = chip->database = read_database(path);
    int switch_count = 0;
    chip->first_wire = allocate(all->tile_count + 1, sizeof(int));
    for (int tile = 0; tile < all->tile_count; tile++) {
        chip->first_wire[tile + 1] = chip->first_wire[tile] + tile_at(chip, tile)->wires.count;
        switch_count += tile_at(chip, tile)->switches.count;
    }
    chip->wire_count = chip->first_wire[all->tile_count];
    chip->wires = allocate(chip->wire_count + 1, sizeof(wire_facts));
    chip->links = allocate(switch_count, sizeof(link));
    for (int tile = 0; tile < all->tile_count; tile++)
        for (int wire = chip->first_wire[tile]; wire < chip->first_wire[tile + 1]; wire++)
            classify(chip, tile, wire);
    for (int wire = 0; wire < chip->wire_count; wire++)
        if (chip->wires[wire].length > 0)
            mark_track(chip, wire);
    int count = 0;
    for (int tile = 0; tile < all->tile_count; tile++)
        for (int wire = chip->first_wire[tile]; wire < chip->first_wire[tile + 1]; wire++)
            count = list_links(chip, tile, wire, count);
    chip->wires[chip->wire_count].first_link = count;

    const slice *classes = &ITEMS(grade_record, all->grades)[speed_grade - SLOWEST_GRADE].switches;
    chip->speeds = allocate(classes->count, sizeof(link_speed));
    for (int i = 0; i < classes->count; i++) {
        const speed_record *speed = &ITEMS(speed_record, *classes)[i];
        chip->speeds[i] = (link_speed){(float)speed->base / 1000, (float)speed->per_load / 1000};
    }
}

/* The database numbers its ports, but a pin's wire is named after its port: JADA3_EBR for ADA3, or
 * with the number of its slice or the letter of its pad, CE2_SLICE for CE. */
static int name_match(const char *wire, const char *port) {
    wire += *wire == 'J';
    if (strncmp(wire, port, strlen(port)) != 0)
        return 0;
    const char *rest = wire + strlen(port);
    return *rest == '_' ? 2 : *rest && rest[1] == '_';
}

int chip_pin(const chip_graph *chip, int x, int y, const char *site, const char *port,
             bool is_output) {
    int tile = y * width_of(chip) + x;
    const slice *sites = &tile_at(chip, tile)->sites;
    int best = 0;
    int found = -1;
    for (const site_record *one = ITEMS(site_record, *sites);
         one < ITEMS(site_record, *sites) + sites->count; one++) {
        for (int i = 0; i < one->pins.count && strcmp(follow(&one->name), site) == 0; i++) {
            const site_pin *pin = &ITEMS(site_pin, one->pins)[i];
            int pin_tile = shifted(chip, tile, pin->at);
            int wire = chip->first_wire[pin_tile] + pin->wire;
            int match = pin->direction != is_output
                            ? 0
                            : name_match(follow(&record_of(chip, pin_tile, wire)->name), port);
            found = match > best ? wire : found;
            best = max_int(best, match);
        }
    }
    if (found < 0)
        give_up("X%d/Y%d/%s has no port %s", x, y, site, port);
    return found;
}

bool chip_allows(link way, swap_rule rule) {
    bool stays_in_pair = (way.lut_swap >> 1 & 1) == (way.lut_swap >> 3 & 1);
    return !(way.lut_swap & IS_SWAP) || rule == SWAP_ANY ||
           (rule == SWAP_IN_PAIRS && stays_in_pair);
}

static const char *name_of(const chip_graph *chip, int wire) {
    return follow(&record_of(chip, tile_of(chip, wire), wire)->name);
}

void chip_print_step(const chip_graph *chip, int from, int to, FILE *out) {
    int width = width_of(chip);
    int tile = tile_of(chip, to);
    const slice *feeders = &record_of(chip, tile, to)->feeders;
    fprintf(out, "X%d/Y%d/%s;", tile % width, tile / width, name_of(chip, to));
    for (int i = 0; i < feeders->count; i++) {
        switch_view way = view_switch(chip, tile, feeders, i);
        if (way.from == from) {
            fprintf(out, "X%d/Y%d/%d_%d_%s->%d_%d_%s", way.tile % width, way.tile / width,
                    way.record->from_at.x, way.record->from_at.y, name_of(chip, from),
                    way.record->to_at.x, way.record->to_at.y, name_of(chip, to));
            break;
        }
    }
    fputs(";5", out); /* locked, or nextpnr would undo our work to shorten a net of its own */
}
