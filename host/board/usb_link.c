#include "board/usb_link.h"

#include <libusb.h>
#include <stdlib.h>
#include <string.h>

#include "base/util.h"
#include "board/framing.h"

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

typedef struct usb_link usb_link;

typedef struct {
    usb_link *link;
    struct libusb_transfer *transfer;
    bool is_pending;
} channel;

struct usb_link {
    link_stream base;
    libusb_context *library;
    libusb_device_handle *handle;
    bool is_claimed, is_gone;
    int packet_bytes;
    link_receiver *receive;
    void *context;
    channel channels[READS + WRITES];
    size_t outbox_length;
    uint8_t outbox[OUTBOX_BYTES];
};

static void submit(channel *used) {
    used->is_pending = !used->link->is_gone && libusb_submit_transfer(used->transfer) == 0;
    used->link->is_gone |= !used->is_pending;
}

static void LIBUSB_CALL on_done(struct libusb_transfer *transfer) {
    channel *used = transfer->user_data;
    usb_link *link = used->link;
    used->is_pending = false;
    link->is_gone |= transfer->status != LIBUSB_TRANSFER_COMPLETED;
    if (transfer->endpoint != ENDPOINT_IN || link->is_gone)
        return;
    for (int at = 0; at + STATUS_BYTES < transfer->actual_length; at += link->packet_bytes) {
        int length = min_int(link->packet_bytes, transfer->actual_length - at) - STATUS_BYTES;
        link->receive(link->context, transfer->buffer + at + STATUS_BYTES, (size_t)length);
    }
    submit(used);
}

static status explain(int failure, const usb_device_info *device, error_message *error) {
    if (failure == LIBUSB_ERROR_ACCESS)
        return error_set(error, STATUS_FAILED,
                         "no permission for /dev/bus/usb/%03d/%03d: run `zaffre boards rule | sudo "
                         "tee /etc/udev/rules.d/70-zaffre.rules`, and plug it in again",
                         device->bus, device->number);
    if (failure == LIBUSB_ERROR_BUSY)
        return error_set(error, STATUS_FAILED,
                         "it is busy: close the other engine, or whatever else has it open");
    return error_set(error, STATUS_FAILED, "USB failed: %s", libusb_strerror(failure));
}

static int open_handle(usb_link *link, const usb_device_info *device) {
    libusb_device **list;
    ssize_t count = libusb_get_device_list(link->library, &list);
    if (count < 0)
        return (int)count;
    int result = LIBUSB_ERROR_NO_DEVICE;
    for (ssize_t i = 0; i < count; i++) {
        if (libusb_get_bus_number(list[i]) == device->bus &&
            libusb_get_device_address(list[i]) == device->number) {
            link->packet_bytes = libusb_get_max_packet_size(list[i], ENDPOINT_IN);
            result = link->packet_bytes > STATUS_BYTES ? libusb_open(list[i], &link->handle)
                                                       : LIBUSB_ERROR_NOT_SUPPORTED;
        }
    }
    libusb_free_device_list(list, true);
    return result;
}

static int set_up_chip(usb_link *link, const link_address *address) {
    /* Linux's serial driver has the chip, and gets it back when we release it. */
    libusb_set_auto_detach_kernel_driver(link->handle, true);
    int result = libusb_claim_interface(link->handle, 0);
    link->is_claimed = result == 0;
    for (int i = 0; i < SETUP_STEPS && result == 0; i++) {
        const ftdi_request *step = &setups[address->link][i];
        result = libusb_control_transfer(link->handle, LIBUSB_REQUEST_TYPE_VENDOR, step->request,
                                         step->value, step->index, NULL, 0,
                                         (unsigned)(CONTROL_TIMEOUT_MS * address->slowdown));
    }
    return result;
}

static int start_transfers(usb_link *link) {
    for (int i = 0; i < READS + WRITES; i++) {
        channel *used = &link->channels[i];
        int bytes = i < READS ? READ_BYTES : WRITE_BYTES;
        *used = (channel){link, libusb_alloc_transfer(0), false};
        if (!used->transfer)
            return LIBUSB_ERROR_NO_MEM;
        libusb_fill_bulk_transfer(used->transfer, link->handle,
                                  i < READS ? ENDPOINT_IN : ENDPOINT_OUT, calloc(1, (size_t)bytes),
                                  bytes, on_done, used, 0);
        used->transfer->flags = LIBUSB_TRANSFER_FREE_BUFFER;
        if (!used->transfer->buffer)
            return LIBUSB_ERROR_NO_MEM;
        if (i < READS)
            submit(used);
    }
    return link->is_gone ? LIBUSB_ERROR_IO : 0;
}

static bool has_pending(const usb_link *link) {
    for (int i = 0; i < READS + WRITES; i++)
        if (link->channels[i].is_pending)
            return true;
    return false;
}

static void close_link(link_stream *self) {
    usb_link *link = (usb_link *)self;
    link->is_gone = true;
    for (int i = 0; i < READS + WRITES; i++)
        if (link->channels[i].is_pending)
            libusb_cancel_transfer(link->channels[i].transfer);
    for (int round = 0; round < CLOSING_ROUNDS && has_pending(link); round++)
        libusb_handle_events_timeout(link->library, &(struct timeval){0, 1000});
    if (link->is_claimed)
        libusb_release_interface(link->handle, 0);
    /* Closing takes from the kernel any transfer that did not come back. */
    if (link->handle)
        libusb_close(link->handle);
    for (int i = 0; i < READS + WRITES; i++)
        libusb_free_transfer(link->channels[i].transfer);
    if (link->library)
        libusb_exit(link->library);
    free(link);
}

static void write_bytes(link_stream *self, const uint8_t *bytes, size_t length) {
    usb_link *link = (usb_link *)self;
    if (link->outbox_length + length <= sizeof link->outbox) {
        memcpy(link->outbox + link->outbox_length, bytes, length);
        link->outbox_length += length;
    }
}

static void send_bytes(link_stream *self) {
    usb_link *link = (usb_link *)self;
    for (int i = READS; i < READS + WRITES && link->outbox_length > 0; i++) {
        channel *used = &link->channels[i];
        if (used->is_pending)
            continue;
        size_t length = link->outbox_length < WRITE_BYTES ? link->outbox_length : WRITE_BYTES;
        memcpy(used->transfer->buffer, link->outbox, length);
        memmove(link->outbox, link->outbox + length, link->outbox_length -= length);
        used->transfer->length = (int)length;
        submit(used);
    }
}

static bool run(link_stream *self, int wait_us) {
    usb_link *link = (usb_link *)self;
    send_bytes(self);
    if (!link->is_gone)
        libusb_handle_events_timeout(link->library, &(struct timeval){0, wait_us});
    return !link->is_gone;
}

status usb_link_open(const link_address *address, link_receiver *receive, void *context,
                     link_stream **opened, error_message *error) {
    const usb_device_info *device = (const usb_device_info *)address;
    usb_link *link = calloc(1, sizeof *link);
    if (!link)
        return explain(LIBUSB_ERROR_NO_MEM, device, error);
    link->base = (link_stream){write_bytes, send_bytes, run, close_link};
    link->receive = receive;
    link->context = context;
    int result = libusb_init(&link->library);
    if (result == 0)
        result = open_handle(link, device);
    if (result == 0)
        result = set_up_chip(link, address);
    if (result == 0)
        result = start_transfers(link);
    if (result != 0) {
        close_link(&link->base);
        return explain(result, device, error);
    }
    *opened = &link->base;
    return STATUS_OK;
}
