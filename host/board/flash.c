#include "board/flash.h"

#include <stdio.h>
#include <unistd.h>

#include "base/installed.h"
#include "base/process.h"
#include "board/makes.h"
#include "board/usb_find.h"

enum { ARGUMENT_BYTES = LINK_NAME_BYTES + 32 };

static status flash_one(const char *serial, const board_make *make, const char *bitstream,
                        bool is_permanent, error_message *error) {
    char which_make[ARGUMENT_BYTES];
    char which_board[ARGUMENT_BYTES];
    snprintf(which_make, sizeof which_make, "--board=%s", make->loader_board);
    snprintf(which_board, sizeof which_board, "--ftdi-serial=%s", serial);
    const char *where = is_permanent ? "--write-flash" : "--write-sram";
    const char *argv[] = {"openFPGALoader", which_make, which_board, where,
                          "--bitstream",    bitstream,  NULL};
    process *loader;
    if (process_start(&(process_options){.argv = argv, .input = STREAM_NULL}, &loader, error) !=
        STATUS_OK)
        return error_prefix(error, STATUS_FAILED, "flashing needs the package openfpgaloader: ");
    int exit_code;
    process_wait(loader, PROCESS_NO_DEADLINE, &exit_code);
    process_close(loader, 0);
    if (exit_code == 0)
        return STATUS_OK;
    return error_set(error, STATUS_FAILED,
                     "openFPGALoader failed on board %s, with status %d: if its FPGA is of another "
                     "size, give --model or --bitstream",
                     serial, exit_code);
}

static bool find_shipped(const board_make *make, char path[PATH_MAX]) {
    char name[PATH_MAX / 2];
    snprintf(name, sizeof name, "bitstreams/%s/zaffre.bit.gz", make->folder);
    return installed_file(name, path);
}

status board_flash(const flash_order *order, error_message *error) {
    const board_make *make = board_make_of_folder(order->folder);
    char shipped[PATH_MAX];
    if (order->bitstream && access(order->bitstream, R_OK) != 0)
        return error_set(error, STATUS_BAD_INPUT, "cannot read the bitstream %s", order->bitstream);
    if (order->bitstream && !make)
        make = board_make_default();
    if (!make || (!order->bitstream && !find_shipped(make, shipped)))
        return error_set(error, STATUS_BAD_INPUT, "there is no bitstream for the model '%s'",
                         order->folder);
    usb_device_info devices[USB_DEVICES_MAX];
    int count;
    status result = usb_find_ours(order->serials, devices, &count, error);
    for (int i = 0; i < count && result == STATUS_OK; i++)
        if (devices[i].address.link != BOARD_LINK_UART)
            return error_set(error, STATUS_BAD_INPUT,
                             "%s is an FT232H, which has no way to the FPGA's JTAG pins: name the "
                             "%s's own serial number",
                             devices[i].address.serial, make->product);
    for (int i = 0; i < count && result == STATUS_OK; i++)
        result =
            flash_one(devices[i].address.serial, make,
                      order->bitstream ? order->bitstream : shipped, order->is_permanent, error);
    return result;
}
