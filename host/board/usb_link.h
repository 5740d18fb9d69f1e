/* A link over USB: an FTDI chip, on libusb's asynchronous transfers. */
#pragma once
#include "board/link.h"

typedef struct {
    link_address address;
    int bus, number;
    char product[LINK_NAME_BYTES]; /* printable ASCII */
    /* FTDI's IDs are shared with unrelated devices. Only one that is ours may be opened. */
    bool is_ours;
} usb_device_info;

/* The `open` of such a device's address. */
status usb_link_open(const link_address *address, link_receiver *receive, void *context,
                     link_stream **opened, error_message *error);
