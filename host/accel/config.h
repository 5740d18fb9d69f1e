/* What may stand behind an accelerator, and what it tells of itself. Part of accel/accel.h. */
#pragma once
#include "base/clock.h"
#include "base/error.h"
#include "board/link.h"
#include "core/margins.h"
#include "core/turn.h"

typedef enum { ACCEL_NONE, ACCEL_MODEL, ACCEL_SIM, ACCEL_USB, ACCEL_KINDS } accel_kind;

enum { ACCEL_CORES_MAX = 64 };

/* The default for a virtual board: that of the shipped bitstream. */
enum { BOARD_CLOCK_MHZ = 55, BOARD_SERIALS_BYTES = 256 };

/* With a link, ACCEL_MODEL stands for a board that runs beside the host: see accel_clock. */
typedef struct {
    board_link link;
    int clock_mhz;
    const time_source *host_clock; /* NULL for the machine's */
    int slots;   /* in a core, as if its ring had that many stages; 0 or at most ACCEL_SLOTS */
    int node_ns; /* if a counted clock charges the host this for a node; otherwise 0 */
} virtual_board_config;

/* Zero takes every board that is of a make that we know. */
typedef struct {
    char serials[BOARD_SERIALS_BYTES]; /* of the boards to use instead, with commas between */
    int share, sharers;    /* of the boards found, take each `sharers`-th from `share` */
    bool is_optional;      /* if that leaves none, accel_open returns STATUS_END */
    bool awaits_cancelled; /* however long the board takes to answer a cancel */
} usb_config;

typedef struct {
    accel_kind kind; /* not ACCEL_NONE */
    int cores;       /* 1 to ACCEL_CORES_MAX; a real board has as many as it has */
    /* For ACCEL_SIM, where to write the first core's waveform: VCD if it ends in .vcd, else FST. */
    const char *trace_path;
    /* For testing ACCEL_SIM, when not 0: power up in a random state; stall the link at random. */
    uint32_t state_seed, stall_seed;
    virtual_board_config board;
    usb_config usb;
    core_watcher *watcher;       /* of the first core of ACCEL_SIM; or NULL */
    const core_margins *margins; /* read as it opens; NULL for core_margins_usual */
} accel_config;

bool accel_trace_is_vcd(const char *path); /* takes NULL */

/* "none", "model", "sim" or "usb", and back, in either letter case. */
const char *accel_kind_name(accel_kind kind);
status accel_kind_parse(const char *name, accel_kind *kind, error_message *error);

/* A board's running totals, by its own clock. */
typedef struct {
    board_link link;
    int links, clock_khz;
    bool is_simulated;
    int64_t elapsed_ns;
    int64_t busy_ns; /* summed over the slots */
    uint64_t bytes_down, bytes_up;
} accel_meter;
