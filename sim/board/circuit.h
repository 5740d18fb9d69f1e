/* A board with its FTDI chip and its SDRAM, and their three clocks. */
#pragma once
#include "board/makes.h"
#include "ftdi.h"

typedef struct {
    ftdi_chip chip;
    sdram_chip memory;
    core_socket sockets[BOARD_MODEL_CORES_MAX];
    board_pins pins;
    const board_model *model;
    void *rtl; /* NULL for an FPGA with no bitstream */
    int64_t now_ps;
    int64_t period_ps[3], edge_ps[3]; /* of each clock; its next */
} circuit;

/* `circuit` is zeroed. With no cores, the FPGA is blank. */
void circuit_power_up(circuit *board, const board_make *make, board_link link, int cores);

/* Ends the emulator if the board breaks the FIFO's rules, or the SDRAM's. */
void circuit_run(circuit *board, int64_t duration_ps);
