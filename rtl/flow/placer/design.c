#include "design.h"

static void read_nets(design *chip) {
    chip->net_count = read_number();
    int pin_count = read_number();
    chip->net_start = allocate(chip->net_count + 1, sizeof(int));
    chip->net_pins = allocate(pin_count, sizeof(int));
    chip->object_start = allocate(chip->object_count + 1, sizeof(int));
    chip->object_nets = allocate(pin_count, sizeof(int));
    for (int net = 0; net < chip->net_count; net++) {
        chip->net_start[net + 1] = chip->net_start[net] + read_number();
        for (int pin = chip->net_start[net]; pin < chip->net_start[net + 1]; pin++) {
            chip->net_pins[pin] = read_number();
            chip->object_start[chip->net_pins[pin]]++;
        }
    }
    for (int i = 0; i < chip->object_count; i++)
        chip->object_start[i + 1] += chip->object_start[i];
    for (int net = 0; net < chip->net_count; net++)
        for (int pin = chip->net_start[net]; pin < chip->net_start[net + 1]; pin++)
            chip->object_nets[--chip->object_start[chip->net_pins[pin]]] = net;
}

void design_read(design *chip) {
    chip->width = read_number();
    chip->height = read_number();
    for (int y = 0; y < chip->height; y++)
        for (int x = 0; x < chip->width; x++)
            chip->sites[y][x] = read_number();

    chip->object_count = read_number();
    chip->objects = allocate(chip->object_count, sizeof(object));
    chip->at = allocate(chip->object_count, sizeof(spot));
    for (int i = 0; i < chip->object_count; i++) {
        object *one = &chip->objects[i];
        int *fields[] = {&one->kind,   &one->luts,  &one->control,
                         &one->enable, &one->piece, &one->pieces};
        for (size_t field = 0; field < sizeof fields / sizeof *fields; field++)
            *fields[field] = read_number();
        chip->at[i].x = (uint8_t)read_number();
        chip->at[i].y = (uint8_t)read_number();
    }
    read_nets(chip);
}
