#include "sdram.h"

#include <stddef.h>

enum { SET_MODE, REFRESH, PRECHARGE, ACTIVATE, WRITE, READ, STOP_BURST, NO_OPERATION };
enum { BURST = 4, CAS_LATENCY = 2, WRITE_RECOVERY_CYCLES = 2, FIRST_REFRESHES = 8 };
enum { MODE = CAS_LATENCY << 4 | 2, CLOSES = 1 << 10 };

/* In the data sheets: tRCD, tRP, tRAS and tRFC. */
enum { OPENING_PS = 21000, CLOSING_PS = 21000, LEAST_OPEN_PS = 45000, REFRESH_PS = 70000 };
enum { POWER_UP_PS = 200000000, REFRESH_PERIOD_PS = 7812500 };

static const char *open_row(sdram_chip *chip, int64_t now_ps, const sdram_pins *pins) {
    if (!chip->has_mode)
        return "the SDRAM was used before its mode was set";
    if (now_ps - chip->refreshed_ps > REFRESH_PERIOD_PS)
        return "the SDRAM missed a refresh";
    if (chip->banks[pins->bank].is_open || now_ps < chip->banks[pins->bank].closed_ps)
        return "a row of the SDRAM was opened before the last had closed";
    chip->banks[pins->bank].is_open = true;
    chip->banks[pins->bank].row = pins->address;
    chip->banks[pins->bank].opened_ps = now_ps;
    return NULL;
}

static const char *start_burst(sdram_chip *chip, int64_t now_ps, const sdram_pins *pins) {
    bool writes = pins->command_n == WRITE;
    int64_t opened_ps = chip->banks[pins->bank].opened_ps;
    int64_t closes_ps = now_ps + (now_ps - chip->last_edge_ps) *
                                     (writes ? BURST - 1 + WRITE_RECOVERY_CYCLES : BURST);
    if (!chip->banks[pins->bank].is_open || now_ps < opened_ps + OPENING_PS)
        return "a burst began before the SDRAM's row was open";
    if (!(pins->address & CLOSES) || closes_ps < opened_ps + LEAST_OPEN_PS)
        return "a burst left the SDRAM's row open, or closed it too soon";
    uint16_t *row = chip->cells[pins->bank][chip->banks[pins->bank].row];
    int column = pins->address % SDRAM_COLUMNS;
    for (int i = 0; i < BURST; i++) {
        int64_t at = (chip->cycle + i + (writes ? 0 : CAS_LATENCY)) % SDRAM_BUS_CYCLES;
        if (chip->bus[at].cell)
            return "two bursts met on the SDRAM's bus";
        chip->bus[at].cell = &row[column / BURST * BURST + (column + i) % BURST];
        chip->bus[at].writes = writes;
    }
    chip->banks[pins->bank].is_open = false;
    chip->banks[pins->bank].closed_ps = closes_ps + CLOSING_PS;
    return NULL;
}

/* These three are for the whole chip. */
static const char *do_chore(sdram_chip *chip, int64_t now_ps, const sdram_pins *pins) {
    for (int bank = 0; bank < SDRAM_BANKS; bank++)
        if (chip->banks[bank].is_open || now_ps < chip->banks[bank].closed_ps)
            return "the SDRAM was given a chore with a row open";
    chip->busy_until_ps = now_ps + REFRESH_PS;
    if (pins->command_n == PRECHARGE) {
        chip->was_precharged = pins->address & CLOSES;
    } else if (pins->command_n == REFRESH) {
        chip->first_refreshes += chip->was_precharged && !chip->has_mode;
        chip->refreshed_ps = now_ps;
    } else if (chip->first_refreshes < FIRST_REFRESHES || pins->address != MODE || pins->bank) {
        return "the SDRAM's mode was wrong, or set too soon";
    } else {
        chip->has_mode = true;
        chip->refreshed_ps = now_ps; /* it holds nothing yet */
    }
    return NULL;
}

static const char *obey(sdram_chip *chip, int64_t now_ps, const sdram_pins *pins) {
    if (pins->command_n == NO_OPERATION)
        return NULL;
    if (now_ps < POWER_UP_PS || now_ps < chip->busy_until_ps)
        return "the SDRAM was given a command before it was ready";
    if (pins->command_n == STOP_BURST)
        return "a burst of the SDRAM was stopped";
    return pins->command_n == ACTIVATE ? open_row(chip, now_ps, pins)
           : pins->command_n >= WRITE  ? start_burst(chip, now_ps, pins)
                                       : do_chore(chip, now_ps, pins);
}

const char *sdram_run(sdram_chip *chip, int64_t now_ps, const sdram_pins *pins, uint16_t *data) {
    const char *fault = obey(chip, now_ps, pins);
    int64_t at = chip->cycle++ % SDRAM_BUS_CYCLES;
    uint16_t *cell = pins->masks ? NULL : chip->bus[at].cell;
    chip->bus[at].cell = NULL;
    chip->last_edge_ps = now_ps;
    if (cell && chip->bus[at].writes != pins->drives)
        return "the SDRAM's bus was driven from both ends, or from neither";
    if (cell && chip->bus[at].writes)
        *cell = pins->data;
    *data = (cell ? *cell : (uint16_t)chip->cycle) | chip->stuck_lines;
    return fault;
}
