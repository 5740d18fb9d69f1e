/* Loads a bitstream into boards, through openFPGALoader. */
#pragma once
#include <stdbool.h>
#include <stdint.h>

#include "base/error.h"

typedef struct {
    const char *serials;   /* as for usb_find */
    const char *folder;    /* of bitstreams/, which names the make; NULL to ask each FPGA */
    const char *bitstream; /* a file to load in place of that folder's; or NULL */
    bool is_permanent;     /* into the flash memory, not the FPGA */
    int64_t offset;        /* in that memory, in bytes */
} flash_order;

/* Blocks. The loader writes to our standard output and error. */
status board_flash(const flash_order *order, error_message *error);
