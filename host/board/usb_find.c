#include "board/usb_find.h"

#include <ctype.h>
#include <dirent.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "base/text.h"
#include "board/makes.h"

#define DEVICES "/sys/bus/usb/devices"

enum { VENDOR_FTDI = 0x0403, PRODUCT_FT231X = 0x6015, PRODUCT_FT232H = 0x6014 };

static void read_text(const char *device, const char *name, char text[LINK_NAME_BYTES]) {
    char path[PATH_MAX];
    snprintf(path, sizeof path, DEVICES "/%s/%s", device, name);
    FILE *file = fopen(path, "re");
    if (!file || !fgets(text, LINK_NAME_BYTES, file))
        *text = '\0';
    if (file)
        fclose(file);
    text[strcspn(text, "\n")] = '\0';
    for (; *text; text++)
        *text = isprint((unsigned char)*text) ? *text : (char)'?';
}

static int read_number(const char *device, const char *name, int base) {
    char text[LINK_NAME_BYTES];
    read_text(device, name, text);
    return (int)strtol(text, NULL, base);
}

/* Moves *list past its next serial number. Returns that one's length, or 0 at the end. */
static int next_serial(const char **list, const char **serial) {
    *serial = *list + strspn(*list, ", ");
    *list = *serial + strcspn(*serial, ", ");
    return (int)(*list - *serial);
}

static bool has_serial(const usb_device_info *device, const char *serial, int length) {
    return strncasecmp(device->address.serial, serial, (size_t)length) == 0 &&
           !device->address.serial[length];
}

static bool is_ours(const usb_device_info *device, const char *serials) {
    if (!serials || !*serials)
        return board_make_of_product(device->product) != NULL;
    const char *serial;
    for (int length; (length = next_serial(&serials, &serial));)
        if (has_serial(device, serial, length))
            return true;
    return false;
}

static int by_serial(const void *first, const void *second) {
    const usb_device_info *a = first;
    const usb_device_info *b = second;
    int order = strcmp(a->address.serial, b->address.serial);
    return order ? order : (a->bus - b->bus) * 256 + a->number - b->number;
}

int usb_find(const char *serials, usb_device_info found[USB_DEVICES_MAX]) {
    DIR *folder = opendir(DEVICES);
    if (!folder)
        return 0;
    int count = 0;
    for (struct dirent *entry; count < USB_DEVICES_MAX && (entry = readdir(folder));) {
        const char *name = entry->d_name;
        if (read_number(name, "idVendor", 16) != VENDOR_FTDI)
            continue;
        int product = read_number(name, "idProduct", 16);
        if (product != PRODUCT_FT231X && product != PRODUCT_FT232H)
            continue;
        usb_device_info *device = &found[count++];
        device->bus = read_number(name, "busnum", 10);
        device->number = read_number(name, "devnum", 10);
        device->address.open = usb_link_open;
        device->address.slowdown = usb_slowdown();
        device->address.link = product == PRODUCT_FT231X ? BOARD_LINK_UART : BOARD_LINK_FIFO;
        read_text(name, "product", device->product);
        read_text(name, "serial", device->address.serial);
        device->is_ours = is_ours(device, serials);
    }
    closedir(folder);
    qsort(found, (size_t)count, sizeof *found, by_serial);
    return count;
}

static status explain_absence(bool has_strangers, error_message *error) {
    const board_make *usual = board_make_default();
    if (has_strangers)
        return error_set(
            error, STATUS_BAD_INPUT,
            "no board was found: no FTDI device here calls itself a %s, or another make that we "
            "know; `zaffre boards` lists them, and --serial names one as ours",
            usual->product);
    return error_set(error, STATUS_BAD_INPUT, "no board was found: plug a %s in by its socket %s",
                     usual->product, usual->socket);
}

status usb_find_ours(const char *serials, usb_device_info found[USB_DEVICES_MAX], int *count,
                     error_message *error) {
    int all = usb_find(serials, found);
    *count = 0;
    for (int i = 0; i < all; i++)
        if (found[i].is_ours)
            found[(*count)++] = found[i];
    const char *serial;
    for (int length; serials && (length = next_serial(&serials, &serial));) {
        int i = 0;
        while (i < *count && !has_serial(&found[i], serial, length))
            i++;
        if (i == *count)
            return error_set(
                error, STATUS_BAD_INPUT,
                "no FTDI device has the serial number %.*s: `zaffre boards` lists them", length,
                serial);
    }
    return *count ? STATUS_OK : explain_absence(all > 0, error);
}

int usb_slowdown(void) {
    const char *text = getenv(USB_SLOWDOWN_VARIABLE);
    int64_t factor;
    return text && text_to_int(text, &factor) && factor > 1 && factor <= 10000 ? (int)factor : 1;
}
