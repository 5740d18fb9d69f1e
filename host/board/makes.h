/* The makes of board that we have a bitstream for. The build reads them from each usb.json in
 * bitstreams/, which docs/hardware.md describes. */
#pragma once

typedef struct {
    const char *folder;       /* of bitstreams/ */
    const char *product;      /* how its USB product name starts */
    const char *socket;       /* that leads to its FTDI chip */
    const char *loader_board; /* openFPGALoader's name for it */
} board_make;

extern const board_make board_makes[];
extern const int board_make_count;

const board_make *board_make_default(void);

/* Both give NULL if there is none. */
const board_make *board_make_of_folder(const char *folder);
const board_make *board_make_of_product(const char *product);
