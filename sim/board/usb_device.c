#include "usb_device.h"

#include <errno.h>
#include <linux/usbdevice_fs.h>
#include <stdio.h>
#include <string.h>
#include <sys/ioctl.h>
#include <sys/stat.h>

#include "base/clock.h"
#include "base/util.h"

enum {
    PS_PER_NS = 1000,
    BUS_STEP_PS = 2000000,
    STEPS_PER_WAIT = 10,
    SETUP_BYTES = 8,
    ENDPOINT_IN = 0x81,
    VENDOR_REQUEST = 0x40,
};

typedef struct {
    UMockdevIoctlData *urb, *buffer;
    int64_t due_ps; /* when it reaches the chip; once it is done, the host */
} transfer;

struct usb_device {
    usb_device_config config;
    UMockdevTestbed *bed;
    GMutex lock;
    bool is_plugged, was_touched;
    UMockdevIoctlClient *owner; /* who has claimed it */
    GQueue reads, writes, done;
    int64_t bus_free_ps;
    circuit board;
};

static struct usbdevfs_urb *urb_of(const transfer *one) {
    return (struct usbdevfs_urb *)one->urb->data;
}

static int64_t one_way_ps(const usb_device *device) {
    return board_link_facts_of(device->config.link)->round_trip_ns * PS_PER_NS / 2;
}

static void finish(usb_device *device, transfer *one, int ending) {
    urb_of(one)->status = ending;
    bool is_data = ending == 0 && urb_of(one)->endpoint == ENDPOINT_IN;
    one->due_ps = is_data ? device->board.now_ps + one_way_ps(device) : 0;
    if (is_data)
        g_queue_push_tail(&device->done, one);
    else
        g_queue_push_head(&device->done, one);
}

static void occupy_bus(usb_device *device, int bytes) {
    enum { FULL_SPEED_BYTES_PER_SECOND = 1000000 };
    int64_t rate = device->config.link == BOARD_LINK_UART
                       ? FULL_SPEED_BYTES_PER_SECOND
                       : board_link_facts_of(device->config.link)->bytes_per_second;
    device->bus_free_ps = device->board.now_ps + (int64_t)bytes * NS_PER_SECOND * PS_PER_NS / rate;
}

/* Moves at most one packet. A short one ends a read. */
static void run_bus(usb_device *device) {
    ftdi_chip *chip = &device->board.chip;
    transfer *read = g_queue_peek_head(&device->reads);
    transfer *write = g_queue_peek_head(&device->writes);
    int length = 0;
    if (read) {
        struct usbdevfs_urb *urb = urb_of(read);
        length =
            ftdi_give_packet(chip, device->board.now_ps, read->buffer->data + urb->actual_length);
        urb->actual_length += length;
        if (length && (length < chip->packet_bytes ||
                       urb->actual_length + chip->packet_bytes > urb->buffer_length))
            finish(device, g_queue_pop_head(&device->reads), 0);
    }
    if (!length && write && write->due_ps <= device->board.now_ps) {
        struct usbdevfs_urb *urb = urb_of(write);
        length = min_int(urb->buffer_length - urb->actual_length, chip->packet_bytes);
        length *= ftdi_take_packet(chip, write->buffer->data + urb->actual_length, length);
        urb->actual_length += length;
        if (urb->actual_length == urb->buffer_length)
            finish(device, g_queue_pop_head(&device->writes), 0);
    }
    occupy_bus(device, length);
}

static int submit(usb_device *device, UMockdevIoctlData *argument) {
    transfer *one = g_new0(transfer, 1);
    one->urb = umockdev_ioctl_data_resolve(argument, 0, sizeof(struct usbdevfs_urb), NULL);
    struct usbdevfs_urb *urb = urb_of(one);
    one->buffer = umockdev_ioctl_data_resolve(one->urb, offsetof(struct usbdevfs_urb, buffer),
                                              (gsize)urb->buffer_length, NULL);
    one->due_ps = device->board.now_ps + one_way_ps(device);
    urb->actual_length = 0;
    if (urb->type == USBDEVFS_URB_TYPE_CONTROL) {
        const uint8_t *setup = one->buffer->data;
        bool is_known = urb->buffer_length == SETUP_BYTES && setup[0] == VENDOR_REQUEST &&
                        ftdi_control(&device->board.chip, setup[1], setup[2] | setup[3] << 8,
                                     setup[4] | setup[5] << 8);
        finish(device, one, is_known ? 0 : -EPIPE);
    } else {
        g_queue_push_tail(urb->endpoint == ENDPOINT_IN ? &device->reads : &device->writes, one);
    }
    return 0;
}

static int discard(usb_device *device, const UMockdevIoctlData *argument) {
    gulong address;
    memcpy(&address, argument->data, sizeof address);
    GQueue *queues[] = {&device->reads, &device->writes, &device->done};
    for (int i = 0; i < COUNT_OF(queues); i++) {
        for (GList *link = queues[i]->head; link; link = link->next) {
            transfer *one = link->data;
            if (one->urb->client_addr == address) {
                g_queue_delete_link(queues[i], link);
                finish(device, one, -ENOENT);
                return 0;
            }
        }
    }
    return EINVAL;
}

static void free_transfer(void *data) {
    transfer *one = data;
    g_object_unref(one->urb);
    g_object_unref(one->buffer);
    g_free(one);
}

static int reap(usb_device *device, UMockdevIoctlData *argument) {
    transfer *one = g_queue_peek_head(&device->done);
    if (one && (one->due_ps <= device->board.now_ps || !device->is_plugged)) {
        UMockdevIoctlData *answer = umockdev_ioctl_data_resolve(argument, 0, sizeof(void *), NULL);
        umockdev_ioctl_data_set_ptr(answer, 0, one->urb);
        g_object_unref(answer);
        free_transfer(g_queue_pop_head(&device->done));
        return 0;
    }
    for (int step = 0; step < STEPS_PER_WAIT && device->is_plugged; step++) {
        circuit_run(&device->board, BUS_STEP_PS);
        if (device->board.now_ps >= device->bus_free_ps)
            run_bus(device);
    }
    return device->is_plugged ? EAGAIN : ENODEV;
}

static int claim(usb_device *device, UMockdevIoctlClient *client) {
    if (device->config.is_busy ||
        (device->owner && umockdev_ioctl_client_get_connected(device->owner)))
        return EBUSY;
    /* What a killed program left behind. */
    g_queue_clear_full(&device->reads, free_transfer);
    g_queue_clear_full(&device->writes, free_transfer);
    g_queue_clear_full(&device->done, free_transfer);
    g_set_object(&device->owner, client);
    return 0;
}

/* Returns an errno, or 0. */
static int answer(usb_device *device, UMockdevIoctlClient *client) {
    UMockdevIoctlData *argument = umockdev_ioctl_client_get_arg(client);
    gulong request = umockdev_ioctl_client_get_request(client);
    if (request == USBDEVFS_REAPURBNDELAY)
        return reap(device, argument);
    if (request == USBDEVFS_RELEASEINTERFACE)
        g_clear_object(&device->owner);
    if (!device->is_plugged)
        return ENODEV;
    switch (request) {
    case USBDEVFS_GET_CAPABILITIES: {
        UMockdevIoctlData *bits = umockdev_ioctl_data_resolve(argument, 0, sizeof(uint32_t), NULL);
        *(uint32_t *)bits->data = USBDEVFS_CAP_BULK_SCATTER_GATHER | USBDEVFS_CAP_ZERO_PACKET;
        g_object_unref(bits);
        return 0;
    }
    case USBDEVFS_CLAIMINTERFACE:
    case USBDEVFS_DISCONNECT_CLAIM:
        return claim(device, client);
    case USBDEVFS_RELEASEINTERFACE:
    case USBDEVFS_IOCTL:
        return 0;
    case USBDEVFS_SUBMITURB:
        return client == device->owner ? submit(device, argument) : EBUSY;
    case USBDEVFS_DISCARDURB:
        return discard(device, argument);
    default:
        return ENOTTY;
    }
}

static gboolean handle_ioctl(UMockdevIoctlBase *handler, UMockdevIoctlClient *client, void *data) {
    (void)handler;
    usb_device *device = data;
    g_mutex_lock(&device->lock);
    device->was_touched = true;
    int failure = answer(device, client);
    g_mutex_unlock(&device->lock);
    umockdev_ioctl_client_complete(client, failure ? -1 : 0, failure);
    return TRUE;
}

usb_device *usb_device_create(UMockdevTestbed *bed, const usb_device_config *config) {
    usb_device *device = g_new0(usb_device, 1);
    device->config = *config;
    device->bed = bed;
    circuit_power_up(&device->board, config->make, config->link, config->cores);
    UMockdevIoctlBase *handler = umockdev_ioctl_base_new();
    g_signal_connect(handler, "handle-ioctl", G_CALLBACK(handle_ioctl), device);
    g_autofree char *node = g_strdup_printf("/dev/bus/usb/001/%03d", config->number + 1);
    umockdev_testbed_attach_ioctl(bed, node, handler, NULL);
    return device;
}

static void add_to_bed(const usb_device *device) {
    const usb_device_config *config = &device->config;
    bool is_uart = config->link == BOARD_LINK_UART;
    const char *packet = is_uart ? "4000" : "0002";
    int address = config->number + 1;
    g_autofree char *description = g_strdup_printf(
        "P: /devices/usb1/1-%d\nN: bus/usb/001/%03d\n"
        "E: SUBSYSTEM=usb\nE: DEVTYPE=usb_device\nE: DEVNAME=/dev/bus/usb/001/%03d\n"
        "E: BUSNUM=001\nE: DEVNUM=%03d\nA: busnum=1\\n\nA: devnum=%d\\n\nA: speed=%s\\n\n"
        "A: bConfigurationValue=1\\n\nA: idVendor=0403\\n\nA: idProduct=%s\\n\nA: product=%s\\n\n"
        "A: serial=EMU%d\\n\n"
        /* The device, its configuration, its interface, and two bulk endpoints. */
        "H: descriptors=12010002000000400304%s01020301"
        "0902200001010080FA"
        "0904000002FFFFFF02"
        "07058102%s00"
        "07050202%s00\n",
        config->number, address, address, address, address, is_uart ? "12" : "480",
        is_uart ? "6015" : "6014", config->product, config->number,
        is_uart ? "15600010" : "14600009", packet, packet);
    umockdev_testbed_add_from_string(device->bed, description, NULL);
    g_autofree char *root = umockdev_testbed_get_root_dir(device->bed);
    g_autofree char *node = g_strdup_printf("%s/dev/bus/usb/001/%03d", root, address);
    if (config->is_forbidden)
        chmod(node, 0);
}

void usb_device_plug(usb_device *device, bool is_plugged) {
    g_mutex_lock(&device->lock);
    bool changes = device->is_plugged != is_plugged;
    device->is_plugged = is_plugged;
    if (changes && !is_plugged) {
        for (transfer *one;
             (one = g_queue_pop_head(&device->reads)) || (one = g_queue_pop_head(&device->writes));)
            finish(device, one, -ESHUTDOWN);
        ftdi_power_up(&device->board.chip, device->config.link);
    }
    g_mutex_unlock(&device->lock);
    g_autofree char *path = g_strdup_printf("/sys/devices/usb1/1-%d", device->config.number);
    if (changes && is_plugged) {
        add_to_bed(device);
    } else if (changes) {
        usb_device_press_reset(device); /* its power comes from USB */
        umockdev_testbed_uevent(device->bed, path, "remove");
        umockdev_testbed_remove_device(device->bed, path);
    }
}

void usb_device_set_noise(usb_device *device, int one_in) {
    g_mutex_lock(&device->lock);
    device->board.chip.noise_one_in = one_in;
    g_mutex_unlock(&device->lock);
}

void usb_device_hang_core(usb_device *device, bool is_hung) {
    g_mutex_lock(&device->lock);
    device->board.sockets[0].is_hung = is_hung;
    g_mutex_unlock(&device->lock);
}

void usb_device_break_sdram(usb_device *device, bool is_broken) {
    g_mutex_lock(&device->lock);
    device->board.memory.stuck_lines = is_broken ? 1 << 5 : 0;
    g_mutex_unlock(&device->lock);
}

void usb_device_press_reset(usb_device *device) {
    g_mutex_lock(&device->lock);
    device->board.pins.reset_button = true;
    circuit_run(&device->board, BUS_STEP_PS);
    device->board.pins.reset_button = false;
    g_mutex_unlock(&device->lock);
}

bool usb_device_was_touched(usb_device *device) {
    g_mutex_lock(&device->lock);
    bool was_touched = device->was_touched;
    g_mutex_unlock(&device->lock);
    return was_touched;
}
