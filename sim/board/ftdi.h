/* An FT231X or FT232H, between USB's bytes and the board's pins. It follows the data sheets, and
 * has never been compared with a chip. Times are picoseconds of the board's. */
#pragma once
#include "base/random.h"
#include "board/link.h"
#include "pins.h"

enum { FTDI_BUFFER_MAX = 1024, FTDI_STATUS_BYTES = 2 };

typedef struct {
    int start, count, capacity;
    uint8_t bytes[FTDI_BUFFER_MAX];
} ftdi_buffer;

typedef struct {
    board_link link;
    int packet_bytes;
    int noise_one_in; /* if not 0, so many bytes pass for each that is changed or dropped */
    rng random;

    int baud_divisor, line, bit_mode, event_character, latency_ms;
    ftdi_buffer to_board, to_host;
    int bytes_to_flush; /* of to_host, after an event character or SIWU# */
    bool has_overrun;
    int64_t packet_ps; /* when the last packet went to the host */

    int send_frame, send_bits_left, receive_frame, receive_bits;
    int64_t send_ps, receive_ps;
    bool was_enabled;
    int pulse_cycles, idle_drive_cycles; /* so far: with SIWU# low; driven but not written */
} ftdi_chip;

void ftdi_power_up(ftdi_chip *chip, board_link link);

/* False for a request that the chip would stall. */
bool ftdi_control(ftdi_chip *chip, int request, int value, int index);

/* Takes one packet from the host, unless there is no room for it. */
bool ftdi_take_packet(ftdi_chip *chip, const uint8_t *bytes, int length);

/* Writes the next packet for the host and returns its length, or 0 if none is due. */
int ftdi_give_packet(ftdi_chip *chip, int64_t now_ps, uint8_t *bytes);

/* Call before each edge of the board's clock. */
void ftdi_run_uart(ftdi_chip *chip, int64_t now_ps, board_pins *pins);

/* Whether the FT232H gives its clock. */
bool ftdi_has_clock(const ftdi_chip *chip);

/* For a rising edge of that clock: `before` has the pins as they were at it. Returns what the board
 * did wrong, or NULL. */
const char *ftdi_run_fifo(ftdi_chip *chip, const board_pins *before, board_pins *pins);
