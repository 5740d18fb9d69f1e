#include "circuit.h"

#include <stdio.h>
#include <stdlib.h>

#include "board/framing.h"

enum { BOARD_CLOCK, CORE_CLOCK, FIFO_CLOCK, CLOCKS };
enum { PS_PER_US = 1000000, POWER_UP_PS = 2 * PS_PER_US };

void circuit_power_up(circuit *board, const board_make *make, board_link link, int cores) {
    board->period_ps[BOARD_CLOCK] = PS_PER_US / LINK_TICKS_PER_US;
    board->period_ps[CORE_CLOCK] = PS_PER_US / make->clock_mhz;
    board->period_ps[FIFO_CLOCK] = PS_PER_US / 60;
    for (int i = 0; i < cores; i++)
        board->sockets[i].harness = make->has_small_cores ? &sim_small_harness : &sim_plain_harness;
    ftdi_power_up(&board->chip, link);
    board->pins = (board_pins){.uart_rx = true, .fifo_rxf_n = true, .fifo_txe_n = true};
    board->model = cores == 1 ? &board_with_1_core : &board_with_2_cores;
    board->rtl = cores ? board->model->create(board->sockets) : NULL;
    circuit_run(board, POWER_UP_PS);
}

static void end_on(const char *fault) {
    if (fault) {
        fprintf(stderr, "zaffre-emulate: %s\n", fault);
        _Exit(3);
    }
}

/* On a falling edge the board only samples the SDRAM's data, which is there from the rising
 * one. So each clock falls as another rises. */
static void rise(circuit *board, int clock) {
    board_pins *pins = &board->pins;
    bool *levels[CLOCKS] = {&pins->clk, &pins->core_clk, &pins->fifo_clk};
    bool is_high = *levels[clock];
    pins->clk = pins->core_clk = pins->fifo_clk = false;
    if (is_high)
        board->model->evaluate(board->rtl, pins);
    if (clock == BOARD_CLOCK)
        ftdi_run_uart(&board->chip, board->now_ps, pins);
    board_pins before = *pins;
    *levels[clock] = true;
    board->model->evaluate(board->rtl, pins);
    if (clock == FIFO_CLOCK && ftdi_has_clock(&board->chip))
        end_on(ftdi_run_fifo(&board->chip, &before, pins));
    if (clock == CORE_CLOCK)
        end_on(sdram_run(&board->memory, board->now_ps, &pins->sdram, &pins->sdram_data_in));
}

void circuit_run(circuit *board, int64_t duration_ps) {
    int64_t end_ps = board->now_ps + duration_ps;
    while (board->rtl) {
        int clock = BOARD_CLOCK;
        for (int other = CORE_CLOCK; other < CLOCKS; other++)
            clock = board->edge_ps[other] < board->edge_ps[clock] ? other : clock;
        if (board->edge_ps[clock] >= end_ps)
            break;
        board->now_ps = board->edge_ps[clock];
        board->edge_ps[clock] += board->period_ps[clock];
        /* Verilator misses an asynchronous reset that is low from the start, but for a clock. */
        if (clock != FIFO_CLOCK || ftdi_has_clock(&board->chip) || board->now_ps < POWER_UP_PS)
            rise(board, clock);
    }
    board->now_ps = end_ps;
}
