/* A circuit as a USB device in umockdev's test bed, which answers the real libusb's system calls.
 * The board's time passes only while its host is waiting for a transfer. */
#pragma once
#include <umockdev.h>

#include "circuit.h"

typedef struct {
    const board_make *make;
    board_link link;
    int cores;
    int number;          /* from 1: its port, and its serial number EMU1 */
    const char *product; /* what it calls itself */
    bool is_busy;        /* another program has claimed it */
    bool is_forbidden;   /* its node may not be opened */
} usb_device_config;

typedef struct usb_device usb_device;

/* It lives as long as the emulator, and starts unplugged. */
usb_device *usb_device_create(UMockdevTestbed *bed, const usb_device_config *config);

/* Any thread may call these. */
void usb_device_plug(usb_device *device, bool is_plugged);
void usb_device_set_noise(usb_device *device, int one_in);
void usb_device_hang_core(usb_device *device, bool is_hung);
void usb_device_break_sdram(usb_device *device, bool is_broken); /* one of its data lines */
void usb_device_press_reset(usb_device *device);

/* Whether any program has spoken to it. */
bool usb_device_was_touched(usb_device *device);
