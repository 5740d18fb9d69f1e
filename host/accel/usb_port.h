/* An FTDI chip as a stream of bytes each way, on libusb's asynchronous transfers. Only opening and
 * closing block. Not thread-safe. */
#pragma once
#include <stddef.h>

#include "accel/usb_find.h"

typedef struct usb_port usb_port;
typedef void usb_receiver(void *context, const uint8_t *bytes, size_t length);

/* The device must be ours. A failure names the cure. */
status usb_port_open(const usb_device_info *device, usb_receiver *receive, void *context,
                     usb_port **opened, error_message *error);
void usb_port_close(usb_port *port); /* takes NULL */

/* The bytes go with the next call of usb_port_run. If the port is clogged they are dropped. */
void usb_port_write(usb_port *port, const uint8_t *bytes, size_t length);

/* Sends, and passes what has come to the receiver. Waits at most `wait_us` for something to happen.
 * False once the device has gone. */
bool usb_port_run(usb_port *port, int wait_us);
