#include "ftdi.h"

#include <stddef.h>

#include "base/util.h"

enum { RESET, MODEM, FLOW, BAUD, LINE, EVENT_CHARACTER = 6, LATENCY = 9, BIT_MODE = 11 };
enum { MODE_SYNCHRONOUS_FIFO = 0x40, LINE_8N1 = 8, EVENT_ENABLED = 0x100, OVERRUN = 2 };
enum { BIT_PS = 333333, PS_PER_MS = 1000000000, STALL_ONE_IN = 50 };
enum { PULSE_CYCLES = 15 }; /* 250 ns */

static void push(ftdi_buffer *buffer, uint8_t byte) {
    buffer->bytes[(buffer->start + buffer->count++) % FTDI_BUFFER_MAX] = byte;
}

static uint8_t pop(ftdi_buffer *buffer) {
    uint8_t byte = buffer->bytes[buffer->start];
    buffer->start = (buffer->start + 1) % FTDI_BUFFER_MAX;
    buffer->count--;
    return byte;
}

static void push_through_noise(ftdi_chip *chip, ftdi_buffer *buffer, uint8_t byte) {
    if (!chip->noise_one_in || rng_below(&chip->random, chip->noise_one_in))
        push(buffer, byte);
    else if (rng_below(&chip->random, 2))
        push(buffer, byte ^ 1 << rng_below(&chip->random, 8));
}

void ftdi_power_up(ftdi_chip *chip, board_link link) {
    bool is_uart = link == BOARD_LINK_UART;
    *chip = (ftdi_chip){.link = link,
                        .packet_bytes = is_uart ? 64 : 512,
                        .baud_divisor = 0x4138, /* 9600 */
                        .latency_ms = 16,
                        .to_board.capacity = is_uart ? 512 : 1024,
                        .to_host.capacity = is_uart ? 512 : 1024};
}

bool ftdi_control(ftdi_chip *chip, int request, int value, int index) {
    switch (request) {
    case RESET:
        chip->to_board.count *= value == 2;
        chip->to_host.count *= value == 1;
        chip->bytes_to_flush = 0;
        return value <= 2;
    case BAUD:
        chip->baud_divisor = value | index << 16;
        return true;
    case LINE:
        chip->line = value;
        return true;
    case EVENT_CHARACTER:
        chip->event_character = value;
        return true;
    case LATENCY:
        chip->latency_ms = value;
        return value >= 1 && value <= 255;
    case BIT_MODE:
        chip->bit_mode = value >> 8;
        return true;
    default:
        return request == MODEM || request == FLOW;
    }
}

bool ftdi_take_packet(ftdi_chip *chip, const uint8_t *bytes, int length) {
    if (chip->to_board.count + length > chip->to_board.capacity)
        return false;
    for (int i = 0; i < length; i++)
        push_through_noise(chip, &chip->to_board, bytes[i]);
    return true;
}

int ftdi_give_packet(ftdi_chip *chip, int64_t now_ps, uint8_t *bytes) {
    int room = chip->packet_bytes - FTDI_STATUS_BYTES;
    if (chip->to_host.count < room && chip->bytes_to_flush == 0 &&
        now_ps - chip->packet_ps < (int64_t)chip->latency_ms * PS_PER_MS)
        return 0;
    int length = min_int(chip->to_host.count, room);
    bytes[0] = chip->link == BOARD_LINK_UART ? 0x01 : 0x32;
    bytes[1] = 0x60 | chip->has_overrun * OVERRUN;
    for (int i = 0; i < length; i++)
        bytes[FTDI_STATUS_BYTES + i] = pop(&chip->to_host);
    chip->bytes_to_flush = max_int(chip->bytes_to_flush - length, 0);
    chip->has_overrun = false;
    chip->packet_ps = now_ps;
    return FTDI_STATUS_BYTES + length;
}

static void receive_byte(ftdi_chip *chip, uint8_t byte) {
    chip->has_overrun |= chip->to_host.count == chip->to_host.capacity;
    if (chip->to_host.count < chip->to_host.capacity)
        push_through_noise(chip, &chip->to_host, byte);
    if (chip->event_character == (EVENT_ENABLED | byte))
        chip->bytes_to_flush = chip->to_host.count;
}

/* At any other speed or framing, nothing gets through. */
void ftdi_run_uart(ftdi_chip *chip, int64_t now_ps, board_pins *pins) {
    if (chip->link != BOARD_LINK_UART || chip->baud_divisor || chip->line != LINE_8N1 ||
        chip->bit_mode)
        return;
    if (now_ps >= chip->send_ps) {
        if (chip->send_bits_left == 0 && chip->to_board.count > 0) {
            chip->send_frame = pop(&chip->to_board) << 1 | 1 << 9;
            chip->send_bits_left = 10;
        }
        pins->uart_rx = chip->send_bits_left == 0 || chip->send_frame & 1;
        chip->send_frame >>= 1;
        chip->send_bits_left -= chip->send_bits_left > 0;
        chip->send_ps = (now_ps - chip->send_ps > BIT_PS ? now_ps : chip->send_ps) + BIT_PS;
    }
    if (chip->receive_bits == 0 && !pins->uart_tx) {
        chip->receive_bits = 9;
        chip->receive_ps = now_ps + BIT_PS * 3 / 2;
    } else if (chip->receive_bits > 0 && now_ps >= chip->receive_ps) {
        chip->receive_frame = chip->receive_frame >> 1 | pins->uart_tx << 8;
        chip->receive_ps += BIT_PS;
        if (--chip->receive_bits == 0 && pins->uart_tx)
            receive_byte(chip, (uint8_t)chip->receive_frame);
    }
}

bool ftdi_has_clock(const ftdi_chip *chip) {
    return chip->link == BOARD_LINK_FIFO && chip->bit_mode == MODE_SYNCHRONOUS_FIFO;
}

const char *ftdi_run_fifo(ftdi_chip *chip, const board_pins *before, board_pins *pins) {
    const char *fault = NULL;
    if (before->fifo_drives && (!before->fifo_oe_n || chip->was_enabled))
        fault = "the board drove the FIFO's bus while the FT232H did";
    else if (!before->fifo_rd_n && (before->fifo_oe_n || !chip->was_enabled))
        fault = "RD# fell no later than OE#";
    else if (!before->fifo_wr_n && !before->fifo_drives)
        fault = "the board wrote without driving the bus";
    else if (!before->fifo_wr_n && !before->fifo_siwu_n)
        fault = "the board wrote while SIWU# was low";
    else if (before->fifo_siwu_n && chip->pulse_cycles > 0 && chip->pulse_cycles < PULSE_CYCLES)
        fault = "SIWU# was low for less than 250 ns";
    else if (chip->idle_drive_cycles > 1)
        fault = "the board drove the FIFO's bus with nothing to write";
    chip->pulse_cycles = before->fifo_siwu_n ? 0 : chip->pulse_cycles + 1;
    chip->idle_drive_cycles =
        before->fifo_drives && before->fifo_wr_n ? chip->idle_drive_cycles + 1 : 0;
    chip->was_enabled = !before->fifo_oe_n;
    if (!before->fifo_rd_n && !before->fifo_rxf_n && chip->to_board.count > 0)
        pop(&chip->to_board);
    if (!before->fifo_wr_n && !before->fifo_txe_n)
        receive_byte(chip, before->fifo_data_out);
    if (chip->pulse_cycles == PULSE_CYCLES)
        chip->bytes_to_flush = chip->to_host.count;

    /* The chip may say "not now" in any cycle. */
    int stall = rng_below(&chip->random, STALL_ONE_IN);
    pins->fifo_rxf_n = chip->to_board.count == 0 || stall == 0;
    pins->fifo_txe_n = chip->to_host.count == chip->to_host.capacity || stall == 1;
    pins->fifo_data_in = chip->to_board.bytes[chip->to_board.start] ^ (pins->fifo_rxf_n ? 0xA5 : 0);
    return fault;
}
