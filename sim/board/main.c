/* zaffre-emulate: runs a command on a machine that seems to have boards plugged in. */
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

#include "base/installed.h"
#include "base/text.h"
#include "base/util.h"
#include "board/makes.h"
#include "board/usb_find.h"
#include "cli/command.h"
#include "cli/flags.h"
#include "usb_device.h"

#define PRELOAD "libumockdev-preload.so.0"

enum { BOARDS_MAX = 4, NOISE_ONE_IN = 1500 };

typedef enum {
    NONE,
    NOISE,
    HANG,
    UNPLUG,
    RESET,
    SDRAM,
    BLANK,
    BUSY,
    FORBIDDEN,
    FOREIGN,
    FAULTS
} fault;
static const char *const fault_names[FAULTS] = {"none",  "noise", "hang", "unplug",    "reset",
                                                "sdram", "blank", "busy", "forbidden", "foreign"};

static char firmware_path[PATH_MAX];

const char *board_firmware_path(void) {
    return firmware_path;
}

static void set_fault(usb_device *device, fault kind, bool is_on) {
    if (kind == NOISE)
        usb_device_set_noise(device, is_on ? NOISE_ONE_IN : 0);
    else if (kind == HANG)
        usb_device_hang_core(device, is_on);
    else if (kind == UNPLUG)
        usb_device_plug(device, !is_on);
    else if (kind == RESET && is_on)
        usb_device_press_reset(device);
    else if (kind == SDRAM)
        usb_device_break_sdram(device, is_on);
}

/* The test bed works only in a program that has umockdev's library preloaded. */
static void preload(char **argv) {
    const char *present = getenv("LD_PRELOAD");
    if (present && strstr(present, PRELOAD))
        return;
    g_autofree char *libraries = g_strconcat(PRELOAD ":", present, NULL);
    g_autofree char *sanitizer =
        g_strconcat("verify_asan_link_order=0:", getenv("ASAN_OPTIONS"), NULL);
    setenv("LD_PRELOAD", libraries, true);
    setenv("ASAN_OPTIONS", sanitizer, true);
    execv("/proc/self/exe", argv);
}

static void die_with_parent(void *signals) {
    prctl(PR_SET_PDEATHSIG, SIGTERM);
    pthread_sigmask(SIG_UNBLOCK, signals, NULL);
}

static int supervise(char **command, usb_device *first, fault kind, sigset_t *signals) {
    GPid child;
    g_autoptr(GError) error = NULL;
    if (!g_spawn_async(NULL, command, NULL,
                       G_SPAWN_SEARCH_PATH | G_SPAWN_DO_NOT_REAP_CHILD |
                           G_SPAWN_CHILD_INHERITS_STDIN,
                       die_with_parent, signals, &child, &error))
        return cli_bad_input("%s", error->message);
    int ending;
    while (waitpid(child, &ending, WNOHANG) == 0) {
        int signal = sigwaitinfo(signals, NULL);
        if (signal == SIGUSR1 || signal == SIGUSR2)
            set_fault(first, kind, signal == SIGUSR1);
        else if (signal == SIGINT || signal == SIGTERM)
            kill(child, signal);
    }
    return WIFEXITED(ending) ? WEXITSTATUS(ending) : 128 + WTERMSIG(ending);
}

static int emulate(usb_device_config config, int boards, fault kind, bool is_later,
                   char **command) {
    sigset_t signals;
    sigemptyset(&signals);
    const int watched[] = {SIGUSR1, SIGUSR2, SIGINT, SIGTERM, SIGCHLD};
    for (int i = 0; i < COUNT_OF(watched); i++)
        sigaddset(&signals, watched[i]);
    pthread_sigmask(SIG_BLOCK, &signals, NULL);

    UMockdevTestbed *bed = umockdev_testbed_new();
    usb_device *device = NULL;
    for (config.number = boards; config.number > 0; config.number--) {
        if (config.number == 1) {
            config.cores *= kind != BLANK;
            config.is_busy = kind == BUSY;
            config.is_forbidden = kind == FORBIDDEN;
            config.product = kind == FOREIGN ? "FT231X USB UART" : config.product;
        }
        device = usb_device_create(bed, &config);
        usb_device_plug(device, true);
    }
    set_fault(device, kind, !is_later);
    int exit_status = supervise(command, device, kind, &signals);
    if (kind == FOREIGN && usb_device_was_touched(device))
        fputs("zaffre-emulate: the foreign device was opened\n", stderr);
    g_object_unref(bed);
    return exit_status;
}

int main(int argc, char **argv) {
    const char *link = "fifo";
    const char *fault_name = "none";
    const char *model = board_make_default()->folder;
    int64_t boards = 1;
    int64_t cores = 1;
    bool is_later = false;
    const flag flags[] = {
        {"--link", "LINK", "uart or fifo (default)", .text = &link},
        {"--model", "NAME", "the folder of bitstreams/ whose core and clock they have",
         .text = &model},
        {"--boards", "N", "default 1", .integer = &boards, .min = 1, .max = BOARDS_MAX},
        {"--cores", "N", "on each board (default 1, as in the bitstream)", .integer = &cores,
         .min = 1, .max = BOARD_MODEL_CORES_MAX},
        {"--fault", "KIND",
         "of the first board: noise, hang, unplug, reset or sdram, which SIGUSR1 starts "
         "and SIGUSR2 ends; or blank, busy, forbidden or foreign",
         .text = &fault_name},
        {"--later", NULL, "start without the fault", .on = &is_later},
        {0},
    };
    const flag_syntax syntax = {
        "zaffre-emulate [options] -- COMMAND...",
        "Runs a command with emulated boards on its USB bus: the board's RTL "
        "and firmware, behind a model of its FTDI chip.",
        .flags = flags};
    int own = 1;
    while (own < argc && strcmp(argv[own], "--") != 0)
        own++;
    int exit_status;
    if (!flags_parse(&syntax, own, argv, &exit_status))
        return exit_status;
    const board_make *make = board_make_of_folder(model);
    if (!make)
        return cli_bad_input("there is no bitstream for the model '%s'", model);
    char product[LINK_NAME_BYTES], firmware[LINK_NAME_BYTES];
    snprintf(firmware, sizeof firmware, "firmware-%s.hex", make->folder);
    snprintf(product, sizeof product, "%s FPGA, emulated", make->product);
    usb_device_config config = {.make = make, .cores = (int)cores, .product = product};
    fault kind = (fault)text_index_of(fault_name, fault_names, FAULTS);
    if (board_link_parse(link, &config.link, NULL) != STATUS_OK || config.link == BOARD_LINK_NONE)
        return cli_bad_input("--link is uart or fifo, not '%s'", link);
    if (kind == FAULTS)
        return cli_bad_input("there is no fault '%s': --help lists them", fault_name);
    if (own + 1 >= argc)
        return cli_bad_input("give a command after --");
    if (!installed_file(firmware, firmware_path))
        return cli_fail(STATUS_FAILED, &(error_message){"its firmware is not installed"});
    preload(argv);
    setenv(USB_SLOWDOWN_VARIABLE, "150", false);
    exit_status = emulate(config, (int)boards, kind, is_later, argv + own + 1);
    _Exit(exit_status); /* the boards are never freed */
}
