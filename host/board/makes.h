/* The makes of board that we have a bitstream for. The build reads them from each usb.json and
 * board.json in bitstreams/, which docs/hardware.md describes. */
#pragma once
#include <stdbool.h>
#include <stdint.h>

typedef struct {
    const char *folder;       /* of bitstreams/ */
    const char *product;      /* how its USB product name starts */
    const char *socket;       /* that leads to its FTDI chip */
    const char *loader_board; /* openFPGALoader's name for it */
    uint32_t idcode;          /* of its FPGA, on JTAG */
    int clock_mhz;
    bool has_small_cores;
} board_make;

extern const board_make board_makes[];
extern const int board_make_count;

const board_make *board_make_default(void);

/* All give NULL if there is none. */
const board_make *board_make_of_folder(const char *folder);
const board_make *board_make_of_product(const char *product);
const board_make *board_make_of_part(const board_make *like, uint32_t idcode);
