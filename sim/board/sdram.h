/* A 16-bit SDRAM of 32 MB, as a ULX3S has. It has only what the board uses: bursts of four that
 * close their row. It checks the times that are usual for a slow part of its kind. */
#pragma once
#include <stdbool.h>
#include <stdint.h>

enum { SDRAM_BANKS = 4, SDRAM_ROWS = 8192, SDRAM_COLUMNS = 512, SDRAM_BUS_CYCLES = 8 };

/* From the board, in one cycle. */
typedef struct {
    uint8_t command_n; /* RAS, CAS and WE, from the top */
    uint8_t bank;
    uint16_t address;
    bool masks, drives;
    uint16_t data;
} sdram_pins;

/* Starts zeroed. */
typedef struct {
    uint16_t stuck_lines; /* of the data bus, which always read as 1 */

    int64_t cycle, last_edge_ps;
    int64_t busy_until_ps; /* with a refresh, or with closing all banks */
    int64_t refreshed_ps;
    int first_refreshes; /* before its mode is set */
    bool was_precharged, has_mode;
    struct {
        bool is_open;
        int row;
        int64_t opened_ps, closed_ps;
    } banks[SDRAM_BANKS];
    struct {
        uint16_t *cell; /* NULL if the bus is idle in that cycle */
        bool writes;
    } bus[SDRAM_BUS_CYCLES];
    uint16_t cells[SDRAM_BANKS][SDRAM_ROWS][SDRAM_COLUMNS];
} sdram_chip;

/* One edge of its clock. Gives the data that the chip drives at that edge, and returns the rule
 * that the board broke, or NULL. */
const char *sdram_run(sdram_chip *chip, int64_t now_ps, const sdram_pins *pins, uint16_t *data);
