#include "board/flash.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "base/installed.h"
#include "base/process.h"
#include "board/makes.h"
#include "board/usb_find.h"

enum { ARGUMENT_BYTES = LINK_NAME_BYTES + 32, TASK_WORDS_MAX = 4 };

/* With `idcode`, what the loader says is kept from the user, and that is taken from it. */
static status run_loader(const char *serial, const board_make *make,
                         const char *const task[TASK_WORDS_MAX], uint32_t *idcode, int *exit_code,
                         error_message *error) {
    char which_make[ARGUMENT_BYTES];
    char which_board[ARGUMENT_BYTES];
    snprintf(which_make, sizeof which_make, "--board=%s", make->loader_board);
    snprintf(which_board, sizeof which_board, "--ftdi-serial=%s", serial);
    const char *argv[] = {"openFPGALoader", which_make, which_board, task[0],
                          task[1],          task[2],    task[3],     NULL};
    process_options options = {
        .argv = argv, .input = STREAM_NULL, .output = idcode ? STREAM_PIPE : STREAM_INHERIT};
    process *loader;
    if (process_start(&options, &loader, error) != STATUS_OK)
        return error_prefix(error, STATUS_FAILED, "flashing needs the package openfpgaloader: ");
    for (char *line;
         idcode && process_read_line(loader, PROCESS_NO_DEADLINE, &line) == PROCESS_READY;)
        if ((line = strstr(line, "idcode 0x")))
            *idcode = (uint32_t)strtoul(line + strlen("idcode "), NULL, 16);
    process_wait(loader, PROCESS_NO_DEADLINE, exit_code);
    process_close(loader, 0);
    return STATUS_OK;
}

static status detect(const char *serial, const board_make **make, error_message *error) {
    uint32_t idcode = 0;
    int exit_code = 0;
    const char *task[TASK_WORDS_MAX] = {"--detect"};
    status result = run_loader(serial, *make, task, &idcode, &exit_code, error);
    if (result != STATUS_OK)
        return result;
    /* Then the load itself will show what is wrong, if anything is. */
    if (!idcode)
        return STATUS_OK;
    const board_make *found = board_make_of_part(*make, idcode);
    if (!found)
        return error_set(
            error, STATUS_FAILED,
            "there is no bitstream for the FPGA of board %s, whose IDCODE is 0x%08" PRIx32
            ": docs/hardware.md lists the parts that the core fits",
            serial, idcode);
    *make = found;
    return STATUS_OK;
}

static bool find_shipped(const board_make *make, char path[PATH_MAX]) {
    char name[PATH_MAX / 2];
    snprintf(name, sizeof name, "bitstreams/%s/zaffre.bit.gz", make->folder);
    return installed_file(name, path);
}

static status flash_one(const usb_device_info *device, const flash_order *order,
                        error_message *error) {
    const char *serial = device->address.serial;
    const board_make *make = order->folder ? board_make_of_folder(order->folder)
                                           : board_make_of_product(device->product);
    make = make ? make : board_make_default();
    status result = order->folder || order->bitstream ? STATUS_OK : detect(serial, &make, error);
    if (result != STATUS_OK)
        return result;
    char shipped[PATH_MAX];
    if (!order->bitstream && !find_shipped(make, shipped))
        return error_set(error, STATUS_BAD_INPUT, "the bitstream of %s is not installed",
                         make->folder);
    char offset[ARGUMENT_BYTES];
    snprintf(offset, sizeof offset, "--offset=%" PRId64, order->offset);
    const char *task[TASK_WORDS_MAX] = {
        order->is_permanent ? "--write-flash" : "--write-sram", "--bitstream",
        order->bitstream ? order->bitstream : shipped, order->offset ? offset : NULL};
    int exit_code = 0;
    result = run_loader(serial, make, task, NULL, &exit_code, error);
    if (result != STATUS_OK || exit_code == 0)
        return result;
    return error_set(
        error, STATUS_FAILED,
        "openFPGALoader failed on board %s, with status %d. %sIf it names an IDCODE, "
        "the FPGA is of another size, or an LFE5UM or LFE5UM5G: give --model or --bitstream",
        serial, exit_code,
        order->is_permanent && !order->offset
            ? "If a bootloader protects the flash memory, give --past-bootloader. "
            : "");
}

status board_flash(const flash_order *order, error_message *error) {
    if (order->bitstream && access(order->bitstream, R_OK) != 0)
        return error_set(error, STATUS_BAD_INPUT, "cannot read the bitstream %s", order->bitstream);
    if (!order->bitstream && order->folder && !board_make_of_folder(order->folder))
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
                             devices[i].address.serial, board_make_default()->product);
    for (int i = 0; i < count && result == STATUS_OK; i++)
        result = flash_one(&devices[i], order, error);
    return result;
}
