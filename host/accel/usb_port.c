#include "accel/usb_port.h"

#include <libusb.h>
#include <stdlib.h>
#include <string.h>

#include "accel/link.h"
#include "base/util.h"

enum {
    ENDPOINT_IN = 0x81,
    ENDPOINT_OUT = 0x02,
    STATUS_BYTES = 2, /* at the start of every packet from the chip */
    /* A short packet ends a transfer, and on the UART each frame ends with one. The chip holds only
     * 1.7 ms of bytes, so there are reads enough for most of the jobs in flight. */
    READS = 64,
    READ_BYTES = 1024,
    WRITES = 8,
    WRITE_BYTES = 4096,
    OUTBOX_BYTES = 1 << 15,
    CONTROL_TIMEOUT_MS = 200,
    CLOSING_ROUNDS = 200,
};

typedef struct {
    uint8_t request;
    uint16_t value, index;
} ftdi_request;

enum { RESET = 0, FLOW = 2, BAUD = 3, LINE = 4, EVENT_CHARACTER = 6, LATENCY = 9, BIT_MODE = 11 };
enum { SETUP_STEPS = 7 };

static const ftdi_request setups[BOARD_LINKS][SETUP_STEPS] = {
    [BOARD_LINK_UART] = {{RESET, 0, 1},
                         {BIT_MODE, 0x00FF, 1}, /* openFPGALoader leaves it bit-banging */
                         {BAUD, 0, 0}, /* 3 Mbaud; this chip's index is more of the divisor */
                         {LINE, 8, 1},
                         {FLOW, 0, 1}, /* its CTS is a JTAG pin */
                         {EVENT_CHARACTER, 0x100 | LINK_END, 1},
                         {LATENCY, 2, 1}},
    [BOARD_LINK_FIFO] = {{RESET, 0, 1},
                         {BIT_MODE, 0x00FF, 1},
                         {LATENCY, 2, 1},
                         {FLOW, 0, 0x0101},
                         {BIT_MODE, 0x40FF, 1},
                         {RESET, 1, 1},
                         {RESET, 2, 1}},
};

typedef struct {
    usb_port *port;
    struct libusb_transfer *transfer;
    bool is_pending;
} channel;

struct usb_port {
    libusb_context *library;
    libusb_device_handle *handle;
    bool is_claimed, is_gone;
    int packet_bytes;
    usb_receiver *receive;
    void *context;
    channel channels[READS + WRITES];
    size_t outbox_length;
    uint8_t outbox[OUTBOX_BYTES];
};

static void submit(channel *used) {
    used->is_pending = !used->port->is_gone && libusb_submit_transfer(used->transfer) == 0;
    used->port->is_gone |= !used->is_pending;
}

static void LIBUSB_CALL on_done(struct libusb_transfer *transfer) {
    channel *used = transfer->user_data;
    usb_port *port = used->port;
    used->is_pending = false;
    port->is_gone |= transfer->status != LIBUSB_TRANSFER_COMPLETED;
    if (transfer->endpoint != ENDPOINT_IN || port->is_gone)
        return;
    for (int at = 0; at + STATUS_BYTES < transfer->actual_length; at += port->packet_bytes) {
        int length = min_int(port->packet_bytes, transfer->actual_length - at) - STATUS_BYTES;
        port->receive(port->context, transfer->buffer + at + STATUS_BYTES, (size_t)length);
    }
    submit(used);
}

static status explain(int failure, const usb_device_info *device, error_message *error) {
    if (failure == LIBUSB_ERROR_ACCESS)
        return error_set(error, STATUS_FAILED,
                         "no permission for /dev/bus/usb/%03d/%03d: run `zaffre boards rule | sudo "
                         "tee /etc/udev/rules.d/70-zaffre.rules`, and plug it in again",
                         device->bus, device->address);
    if (failure == LIBUSB_ERROR_BUSY)
        return error_set(error, STATUS_FAILED,
                         "it is busy: close the other engine, or whatever else has it open");
    return error_set(error, STATUS_FAILED, "USB failed: %s", libusb_strerror(failure));
}

static int open_handle(usb_port *port, const usb_device_info *device) {
    libusb_device **list;
    ssize_t count = libusb_get_device_list(port->library, &list);
    if (count < 0)
        return (int)count;
    int result = LIBUSB_ERROR_NO_DEVICE;
    for (ssize_t i = 0; i < count; i++) {
        if (libusb_get_bus_number(list[i]) == device->bus &&
            libusb_get_device_address(list[i]) == device->address) {
            port->packet_bytes = libusb_get_max_packet_size(list[i], ENDPOINT_IN);
            result = port->packet_bytes > STATUS_BYTES ? libusb_open(list[i], &port->handle)
                                                       : LIBUSB_ERROR_NOT_SUPPORTED;
        }
    }
    libusb_free_device_list(list, true);
    return result;
}

static int set_up_chip(usb_port *port, board_link link) {
    /* Linux's serial driver has the chip, and gets it back when we release it. */
    libusb_set_auto_detach_kernel_driver(port->handle, true);
    int result = libusb_claim_interface(port->handle, 0);
    port->is_claimed = result == 0;
    for (int i = 0; i < SETUP_STEPS && result == 0; i++) {
        const ftdi_request *step = &setups[link][i];
        result = libusb_control_transfer(port->handle, LIBUSB_REQUEST_TYPE_VENDOR, step->request,
                                         step->value, step->index, NULL, 0,
                                         (unsigned)(CONTROL_TIMEOUT_MS * usb_slowdown()));
    }
    return result;
}

static int start_transfers(usb_port *port) {
    for (int i = 0; i < READS + WRITES; i++) {
        channel *used = &port->channels[i];
        int bytes = i < READS ? READ_BYTES : WRITE_BYTES;
        *used = (channel){port, libusb_alloc_transfer(0), false};
        if (!used->transfer)
            return LIBUSB_ERROR_NO_MEM;
        libusb_fill_bulk_transfer(used->transfer, port->handle,
                                  i < READS ? ENDPOINT_IN : ENDPOINT_OUT, calloc(1, (size_t)bytes),
                                  bytes, on_done, used, 0);
        used->transfer->flags = LIBUSB_TRANSFER_FREE_BUFFER;
        if (!used->transfer->buffer)
            return LIBUSB_ERROR_NO_MEM;
        if (i < READS)
            submit(used);
    }
    return port->is_gone ? LIBUSB_ERROR_IO : 0;
}

status usb_port_open(const usb_device_info *device, usb_receiver *receive, void *context,
                     usb_port **opened, error_message *error) {
    usb_port *port = calloc(1, sizeof *port);
    if (!port)
        return explain(LIBUSB_ERROR_NO_MEM, device, error);
    port->receive = receive;
    port->context = context;
    int result = libusb_init(&port->library);
    if (result == 0)
        result = open_handle(port, device);
    if (result == 0)
        result = set_up_chip(port, device->link);
    if (result == 0)
        result = start_transfers(port);
    if (result != 0) {
        usb_port_close(port);
        return explain(result, device, error);
    }
    *opened = port;
    return STATUS_OK;
}

static bool has_pending(const usb_port *port) {
    for (int i = 0; i < READS + WRITES; i++)
        if (port->channels[i].is_pending)
            return true;
    return false;
}

void usb_port_close(usb_port *port) {
    if (!port)
        return;
    port->is_gone = true;
    for (int i = 0; i < READS + WRITES; i++)
        if (port->channels[i].is_pending)
            libusb_cancel_transfer(port->channels[i].transfer);
    for (int round = 0; round < CLOSING_ROUNDS && has_pending(port); round++)
        libusb_handle_events_timeout(port->library, &(struct timeval){0, 1000});
    if (port->is_claimed)
        libusb_release_interface(port->handle, 0);
    /* Closing takes from the kernel any transfer that did not come back. */
    if (port->handle)
        libusb_close(port->handle);
    for (int i = 0; i < READS + WRITES; i++)
        libusb_free_transfer(port->channels[i].transfer);
    if (port->library)
        libusb_exit(port->library);
    free(port);
}

void usb_port_write(usb_port *port, const uint8_t *bytes, size_t length) {
    if (port->outbox_length + length <= sizeof port->outbox) {
        memcpy(port->outbox + port->outbox_length, bytes, length);
        port->outbox_length += length;
    }
}

bool usb_port_run(usb_port *port, int wait_us) {
    for (int i = READS; i < READS + WRITES && port->outbox_length > 0; i++) {
        channel *used = &port->channels[i];
        if (used->is_pending)
            continue;
        size_t length = port->outbox_length < WRITE_BYTES ? port->outbox_length : WRITE_BYTES;
        memcpy(used->transfer->buffer, port->outbox, length);
        memmove(port->outbox, port->outbox + length, port->outbox_length -= length);
        used->transfer->length = (int)length;
        submit(used);
    }
    if (!port->is_gone)
        libusb_handle_events_timeout(port->library, &(struct timeval){0, wait_us});
    return !port->is_gone;
}
