/* Finds the FTDI chips that may lead to a board. It only reads what the kernel already knows, so it
 * needs no permission and touches no device. */
#pragma once
#include "board/usb_link.h"

enum { USB_DEVICES_MAX = 32 };

/* With no `serials`, the devices that name a make that we know are ours; otherwise those whose
 * serial numbers are in that list, which has commas between them. Sorted by serial number. */
int usb_find(const char *serials, usb_device_info found[USB_DEVICES_MAX]);

/* The same, but only ours. Fails, saying why, if there is none or one of the list is missing. */
status usb_find_ours(const char *serials, usb_device_info found[USB_DEVICES_MAX], int *count,
                     error_message *error);

/* How much slower than a real one the boards are: 1, unless the emulator has set this variable. */
#define USB_SLOWDOWN_VARIABLE "ZAFFRE_USB_SLOWDOWN"
int usb_slowdown(void);
