/* zaffre boards: lists, tests and flashes boards. */
#include <inttypes.h>
#include <stdio.h>

#include "base/json.h"
#include "base/text.h"
#include "board/flash.h"
#include "board/makes.h"
#include "board/usb_find.h"
#include "cli/command.h"
#include "cli/engine_flags.h"
#include "lab/board_check.h"

typedef struct {
    const char *serials, *model, *bitstream;
    bool is_permanent, spares_bootloader, as_json;
} board_flags;

static void print_board(const usb_device_info *device, const board_findings *found,
                        json_writer *json) {
    const board_status *said = &found->status;
    char hash[16];
    snprintf(hash, sizeof hash, "%08" PRIx32, said->source_hash);
    if (!json) {
        printf("%s  \"%s\", %s link: %s\n", device->address.serial, device->product,
               board_link_name(device->address.link), found->verdict.text);
        if (found->is_greeted)
            printf("    %scores %d, clock %.1f MHz, sources %s, firmware %d, bad frames %" PRIu32
                   ", hangs %" PRIu32 "\n",
                   said->has_small_cores ? "small " : "", said->cores, said->clock_khz / 1000.0,
                   hash, said->firmware_version, said->bad_frames, said->hangs);
        return;
    }
    json_open_object(json, NULL);
    json_put_string(json, "serial", device->address.serial);
    json_put_string(json, "product", device->product);
    json_put_string(json, "link", board_link_name(device->address.link));
    json_put_bool(json, "ours", device->is_ours);
    json_put_bool(json, "sound", found->is_sound);
    json_put_string(json, "state", found->verdict.text);
    if (found->is_greeted) {
        json_put_int(json, "cores", said->cores);
        json_put_bool(json, "small_cores", said->has_small_cores);
        json_put_int(json, "fenced_cores", __builtin_popcount(said->fenced));
        json_put_real(json, "clock_mhz", said->clock_khz / 1000.0);
        json_put_string(json, "source_hash", hash);
        json_put_int(json, "firmware", said->firmware_version);
        json_put_int(json, "bad_frames", said->bad_frames);
        json_put_int(json, "hangs", said->hangs);
    }
    json_close_object(json);
}

static int list_boards(const board_flags *given, bool tests) {
    usb_device_info devices[USB_DEVICES_MAX];
    error_message error;
    int count;
    status result = usb_find_ours(given->serials, devices, &count, &error);
    if (result != STATUS_OK && (tests || given->serials))
        return cli_fail(result, &error);
    count = tests ? count : usb_find(given->serials, devices);
    json_writer json = given->as_json ? json_begin(stdout) : (json_writer){0};
    if (given->as_json)
        json_open_array(&json, "boards");
    else if (count == 0)
        puts(error.text);
    bool all_sound = true;
    for (int i = 0; i < count; i++) {
        board_findings found = board_check(&devices[i], tests);
        print_board(&devices[i], &found, given->as_json ? &json : NULL);
        all_sound &= found.is_sound;
    }
    if (given->as_json) {
        json_close_array(&json);
        json_end(&json);
    }
    return tests && !all_sound ? EXIT_CHECK_FAILED : EXIT_DONE;
}

static int flash_boards(const board_flags *given) {
    enum { PAST_BOOTLOADER = 0x200000 };
    if (given->spares_bootloader && !given->is_permanent)
        return cli_bad_input("--past-bootloader goes with --permanent");
    if (given->is_permanent && !given->spares_bootloader)
        fputs("This writes the flash memory from its start, over any DFU bootloader. To keep one, "
              "give --past-bootloader.\n",
              stderr);
    error_message error;
    flash_order order = {given->serials, given->model, given->bitstream, given->is_permanent,
                         given->spares_bootloader ? PAST_BOOTLOADER : 0};
    status result = board_flash(&order, &error);
    return result == STATUS_OK ? EXIT_DONE : cli_fail(result, &error);
}

static int print_rule(void) {
    puts("# Lets whoever sits at this machine, and the group plugdev, use Zaffre's boards.\n"
         "SUBSYSTEM==\"usb\", ATTR{idVendor}==\"0403\", ATTR{idProduct}==\"6014|6015\", "
         "MODE=\"0660\", GROUP=\"plugdev\", TAG+=\"uaccess\"\n"
         "# ModemManager would probe a board's serial port.");
    for (const board_make *make = board_makes; make < board_makes + board_make_count; make++)
        if (board_make_of_product(make->product) == make)
            printf("ATTRS{idVendor}==\"0403\", ATTRS{product}==\"%s*\", "
                   "ENV{ID_MM_DEVICE_IGNORE}=\"1\"\n",
                   make->product);
    return EXIT_DONE;
}

static int print_eeprom(void) {
    puts("# For ftdi_eeprom: puts an FT232H in FIFO mode. Give each module its own serial number.\n"
         "vendor_id=0x0403\nproduct_id=0x6014\n"
         "manufacturer=\"Zaffre\"\nproduct=\"Zaffre FIFO\"\nserial=\"ZF0001\"\nuse_serial=true\n"
         "self_powered=false\nmax_power=100\n"
         "cha_type=FIFO\ncha_vcp=false");
    return EXIT_DONE;
}

static int run(int argc, char **argv) {
    enum { LIST, TEST, FLASH, RULE, EEPROM, ACTIONS };
    static const char *const actions[ACTIONS] = {"list", "test", "flash", "rule", "eeprom"};
    board_flags given = {0};
    flag_list operands = {0};
    const flag flags[] = {
        SERIAL_FLAG(given.serials),
        {"--model", "NAME", "which of our bitstreams to flash (default: the one for its FPGA)",
         .text = &given.model},
        {"--bitstream", "FILE", "flash this one instead", .text = &given.bitstream},
        {"--permanent", NULL, "write the board's flash memory, so that it outlasts a power cut",
         .on = &given.is_permanent},
        {"--past-bootloader", NULL, "write it from 0x200000, where a DFU bootloader looks",
         .on = &given.spares_bootloader},
        {"--json", NULL, "list or test, as one JSON object", .on = &given.as_json},
        {0},
    };
    const flag_syntax syntax = {
        "boards [list|test|flash|rule|eeprom] [options]",
        "Lists the FTDI devices on USB, and the state of those that are our boards. `test` runs "
        "each board's self-test and compares it with the model. `flash` loads a bitstream through "
        "openFPGALoader. `rule` prints a udev rule that gives access to boards, and `eeprom` the "
        "settings of an FT232H.",
        flags, NULL, &operands};
    int exit_status;
    if (!flags_parse(&syntax, argc, argv, &exit_status))
        return exit_status;
    int action = operands.count ? text_index_of(operands.items[0], actions, ACTIONS) : LIST;
    if (action == ACTIONS || operands.count > 1)
        return cli_bad_input("boards takes one of list, test, flash, rule and eeprom");
    if (action == RULE || action == EEPROM)
        return action == RULE ? print_rule() : print_eeprom();
    return action == FLASH ? flash_boards(&given) : list_boards(&given, action == TEST);
}

const cli_command cmd_boards = {"boards", "list, test and flash FPGA boards", run};
