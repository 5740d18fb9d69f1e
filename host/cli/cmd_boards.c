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
    bool is_permanent, as_json;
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
            printf("    cores %d, clock %.1f MHz, sources %s, firmware %d, bad frames %" PRIu32
                   ", hangs %" PRIu32 "\n",
                   said->cores, said->clock_khz / 1000.0, hash, said->firmware_version,
                   said->bad_frames, said->hangs);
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
    error_message error;
    flash_order order = {given->serials, given->model, given->bitstream, given->is_permanent};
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

static int run(int argc, char **argv) {
    enum { LIST, TEST, FLASH, RULE, ACTIONS };
    static const char *const actions[ACTIONS] = {"list", "test", "flash", "rule"};
    board_flags given = {.model = board_make_default()->folder};
    char model_help[128];
    snprintf(model_help, sizeof model_help, "which of our bitstreams to flash (default %s)",
             given.model);
    flag_list operands = {0};
    const flag flags[] = {
        SERIAL_FLAG(given.serials),
        {"--model", "NAME", model_help, .text = &given.model},
        {"--bitstream", "FILE", "flash this one instead", .text = &given.bitstream},
        {"--permanent", NULL, "write the board's flash memory, so that it outlasts a power cut",
         .on = &given.is_permanent},
        {"--json", NULL, "list or test, as one JSON object", .on = &given.as_json},
        {0},
    };
    const flag_syntax syntax = {
        "boards [list|test|flash|rule] [options]",
        "Lists the FTDI devices on USB, and the state of those that are our boards. `test` runs "
        "each board's self-test and compares it with the model. `flash` loads a bitstream through "
        "openFPGALoader. `rule` prints a udev rule that gives access to boards.",
        flags, NULL, &operands};
    int exit_status;
    if (!flags_parse(&syntax, argc, argv, &exit_status))
        return exit_status;
    int action = operands.count ? text_index_of(operands.items[0], actions, ACTIONS) : LIST;
    if (action == ACTIONS || operands.count > 1)
        return cli_bad_input("boards takes one of list, test, flash and rule");
    if (action == RULE)
        return print_rule();
    return action == FLASH ? flash_boards(&given) : list_boards(&given, action == TEST);
}

const cli_command cmd_boards = {"boards", "list, test and flash FPGA boards", run};
