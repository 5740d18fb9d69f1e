/* The Verilated board behind C calls, at its pins. */
#pragma once
#include "core_socket.h"
#include "sdram.h"

#ifdef __cplusplus
extern "C" {
#endif

typedef struct {
    bool clk, core_clk, fifo_clk, reset_button, uart_rx, fifo_rxf_n, fifo_txe_n;
    uint8_t fifo_data_in;
    uint16_t sdram_data_in;
    /* From the board */
    bool uart_tx, fifo_drives, fifo_oe_n, fifo_rd_n, fifo_wr_n, fifo_siwu_n;
    uint8_t fifo_data_out;
    sdram_pins sdram;
} board_pins;

typedef struct {
    /* Registers and memories power up at random, but for those that the RTL gives a value. */
    void *(*create)(core_socket *sockets);
    void (*evaluate)(void *rtl, board_pins *pins);
} board_model;

enum { BOARD_MODEL_CORES_MAX = 2 };

/* The bitstream's board, and one that shows the dispatcher at work on several cores. */
extern const board_model board_with_1_core, board_with_2_cores;

/* For the RTL, which loads it. The program defines this. */
const char *board_firmware_path(void);

#ifdef __cplusplus
}
#endif
