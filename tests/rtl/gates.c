/* Yosys has no models of the ECP5's block RAM and multiplier. Those here cover the modes that it
 * uses for the core; netlist_to_gates.py refuses any other. */
#include "gates.h"

#include <stdio.h>
#include <stdlib.h>

#include "base/random.h"
#include "core/core_rules.h"

enum { NETS_MAX = 1 << 18, CELLS_MAX = 1 << 17, HARD_CELLS_MAX = 1024, RAM_BYTES = 2048 };

typedef struct {
    int table, inputs[4], output;
} lut;

typedef struct {
    int data, enable, reset, reset_value, output;
} flip_flop;

/* A multiplier, or a RAM of logic cells. It settles after the first `luts_before` LUTs. */
typedef struct {
    int luts_before;
    bool is_multiplier;
    union {
        struct {
            int a[18], a_is_signed, b[18], b_is_signed, product[36];
        } multiplier;
        struct {
            int read_address[4], read_data[4], write_address[4], write_data[4], write;
        } ram;
    };
    uint8_t words[16];
} block;

/* At 9 and 36 bits port A writes and port B reads; at 18 bits both read a ROM. */
typedef struct {
    int width, enable[2], write, address[2][14], data[36], output[36];
    int bytes[RAM_BYTES]; /* of nine bits */
    uint64_t latched;
} block_ram;

/* The Verilated wrapper can reach nothing but globals. */
static uint8_t net[NETS_MAX];
static int input_nets[35], output_nets[34];
static struct {
    int valid, writes, address[CORE_ANNEX_INDEX_BITS], written[64], ready, answers, read[64];
} memory_nets;
static uint64_t *memory;
static lut luts[CELLS_MAX];
static flip_flop flip_flops[CELLS_MAX];
static block blocks[HARD_CELLS_MAX];
static block_ram rams[HARD_CELLS_MAX];
static int lut_count, flip_flop_count, block_count, ram_count;

/* A LUT is worked out again only if an input has changed. Each net lists the LUTs that read it. */
static int first_reader[NETS_MAX + 1], readers[4 * CELLS_MAX];
static uint64_t is_stale[CELLS_MAX / 64];

#define READ_INTO(text, place) read_numbers(text, (int *)&(place), sizeof(place) / sizeof(int))

static void read_numbers(char **text, int *numbers, size_t count) {
    for (size_t i = 0; i < count; i++)
        numbers[i] = (int)strtol(*text, text, 10);
}

static void read_line(char letter, char *text, rng *random) {
    if (letter == 'I') {
        READ_INTO(&text, input_nets);
    } else if (letter == 'O') {
        READ_INTO(&text, output_nets);
    } else if (letter == 'A') {
        READ_INTO(&text, memory_nets);
    } else if (letter == 'L') {
        READ_INTO(&text, luts[lut_count]);
        lut_count++;
    } else if (letter == 'F') {
        READ_INTO(&text, flip_flops[flip_flop_count]);
        net[flip_flops[flip_flop_count++].output] = (uint8_t)rng_below(random, 2);
    } else if (letter == 'B') {
        block_ram *ram = &rams[ram_count++];
        read_numbers(&text, &ram->width, (size_t)(ram->bytes - &ram->width));
        for (int i = 0; i < RAM_BYTES; i++)
            ram->bytes[i] =
                ram->width == 18 ? (int)strtol(text, &text, 10) : rng_below(random, 512);
    } else {
        block *cell = &blocks[block_count++];
        *cell = (block){.luts_before = lut_count, .is_multiplier = letter == 'M'};
        READ_INTO(&text, cell->multiplier);
        for (int i = 0; i < 16; i++)
            cell->words[i] = (uint8_t)rng_below(random, 16);
    }
}

static void list_readers(void) {
    for (int i = 0; i < 4 * lut_count; i++)
        first_reader[luts[i / 4].inputs[i % 4]]++;
    for (int i = 1; i <= NETS_MAX; i++)
        first_reader[i] += first_reader[i - 1];
    for (int i = 0; i < 4 * lut_count; i++) {
        readers[--first_reader[luts[i / 4].inputs[i % 4]]] = i / 4;
        is_stale[i / 4 / 64] |= (uint64_t)1 << i / 4 % 64;
    }
}

bool gates_load(const char *path) {
    FILE *file = fopen(path, "r");
    if (!file)
        return false;
    rng random = {1};
    char *line = NULL;
    size_t capacity = 0;
    while (getline(&line, &capacity, file) > 0)
        read_line(line[0], line + 1, &random);
    free(line);
    fclose(file);
    net[1] = 1;
    list_readers();
    return lut_count > 0;
}

static uint64_t get(const int *nets, int count) {
    uint64_t value = 0;
    for (int i = 0; i < count; i++)
        value |= (uint64_t)net[nets[i]] << i;
    return value;
}

static void set(int place, int value) {
    if (net[place] == value)
        return;
    net[place] = (uint8_t)value;
    for (int i = first_reader[place]; i < first_reader[place + 1]; i++)
        is_stale[readers[i] / 64] |= (uint64_t)1 << readers[i] % 64;
}

static void put(const int *nets, int count, uint64_t value) {
    for (int i = 0; i < count; i++)
        set(nets[i], (int)(value >> i & 1));
}

static int64_t factor(const int nets[18], int is_signed) {
    return (int64_t)get(nets, 18) - ((int64_t)(net[is_signed] & net[nets[17]]) << 18);
}

static void settle_block(const block *cell) {
    if (cell->is_multiplier)
        put(cell->multiplier.product, 36,
            (uint64_t)(factor(cell->multiplier.a, cell->multiplier.a_is_signed) *
                       factor(cell->multiplier.b, cell->multiplier.b_is_signed)));
    else
        put(cell->ram.read_data, 4, cell->words[get(cell->ram.read_address, 4)]);
}

/* Works out the stale LUTs from `first` up to `end`. Each comes after those that drive it. */
static void settle_luts(int first, int end) {
    for (int word = first / 64; 64 * word < end; word++) {
        while (is_stale[word] && 64 * word + __builtin_ctzll(is_stale[word]) < end) {
            const lut *cell = &luts[64 * word + __builtin_ctzll(is_stale[word])];
            const int *in = cell->inputs;
            is_stale[word] &= is_stale[word] - 1;
            set(cell->output,
                cell->table >> (net[in[0]] + 2 * net[in[1]] + 4 * net[in[2]] + 8 * net[in[3]]) & 1);
        }
    }
}

static void settle(void) {
    int done = 0;
    for (const block *cell = blocks; cell < blocks + block_count; cell++) {
        settle_luts(done, cell->luts_before);
        settle_block(cell);
        done = cell->luts_before;
    }
    settle_luts(done, lut_count);
}

static void clock_block_ram(block_ram *ram) {
    int size = ram->width / 9;
    int first[2];
    for (int port = 0; port < 2; port++)
        first[port] = (int)get(ram->address[port] + 3, 11) / size * size;
    int written =
        net[ram->enable[0]] && net[ram->write] ? (size == 1 ? 1 : (int)get(ram->address[0], 4)) : 0;
    for (int port = ram->width != 18; port < 2; port++) {
        for (int i = 0; i < size && net[ram->enable[port]]; i++) {
            /* A word that is read while it is written is undefined, so here it is wrong. */
            int byte = ram->bytes[first[port] + i] ^ (written && first[0] == first[1] ? 511 : 0);
            int at = 9 * i + (size < 4 ? 18 * port : 0);
            ram->latched = (ram->latched & ~((uint64_t)511 << at)) | (uint64_t)byte << at;
        }
    }
    for (size_t i = 0; written >> i; i++)
        if (written >> i & 1)
            ram->bytes[first[0] + i] = (int)get(ram->data + 9 * i, 9);
}

/* The wrapper calls this at the clock's edge. No output depends on an input within the cycle, but
 * the gates between them must settle on both sides of the edge. */
void gates_attach_memory(uint64_t *words) {
    memory = words;
    set(memory_nets.ready, words != NULL);
    settle();
}

/* After the registers have sampled their inputs, and before they change. */
static void clock_memory(void) {
    bool moves = memory && net[memory_nets.valid], writes = net[memory_nets.writes];
    uint64_t address = get(memory_nets.address, CORE_ANNEX_INDEX_BITS);
    if (moves && writes)
        memory[address] = get(memory_nets.written, 64);
    else if (moves)
        put(memory_nets.read, 64, memory[address]);
    set(memory_nets.answers, moves && !writes);
}

uint64_t gates_tick(uint64_t inputs) {
    static uint8_t next[CELLS_MAX];
    static uint64_t last_inputs = UINT64_MAX;
    if (inputs != last_inputs) {
        put(input_nets, 35, last_inputs = inputs);
        settle();
    }
    for (int i = 0; i < flip_flop_count; i++) {
        const flip_flop *cell = &flip_flops[i];
        int kept = net[cell->enable] ? cell->data : cell->output;
        next[i] = net[net[cell->reset] ? cell->reset_value : kept];
    }
    for (block *cell = blocks; cell < blocks + block_count; cell++)
        if (!cell->is_multiplier && net[cell->ram.write])
            cell->words[get(cell->ram.write_address, 4)] = (uint8_t)get(cell->ram.write_data, 4);
    for (int i = 0; i < ram_count; i++)
        clock_block_ram(&rams[i]);
    clock_memory();

    for (int i = 0; i < flip_flop_count; i++)
        set(flip_flops[i].output, next[i]);
    for (int i = 0; i < ram_count; i++)
        put(rams[i].output, 36, rams[i].latched);
    settle();
    return get(output_nets, 34);
}
