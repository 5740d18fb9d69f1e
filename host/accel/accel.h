/* The one interface to search cores, whatever stands behind it. Asynchronous: submit jobs, poll
 * for results, cancel. One owner; not thread-safe; submitting, polling and cancelling never wait
 * for a core. */
#pragma once
#include "base/clock.h"
#include "base/error.h"
#include "chess/position.h"
#include "eval/core_eval.h"

/* The names under which this interface first gave the core's weights. */
typedef core_weights chip_weights;
#define chip_weights_plain core_weights_plain
#define chip_eval core_eval
#define eval_weights_chip eval_weights_core

typedef enum { ACCEL_NONE, ACCEL_MODEL, ACCEL_SIM, ACCEL_USB, ACCEL_KINDS } accel_kind;

enum {
    ACCEL_DEPTH_MAX = 15,
    ACCEL_PERFT_DEPTH_MAX = 4, /* so that a count fits in 32 bits */
    ACCEL_HISTORY_MAX = 100,
    ACCEL_PLY_MAX = 31, /* the size of a slot's stack */
    ACCEL_SLOTS = 16,   /* the searches that take turns in one core */
    ACCEL_CORES_MAX = 64,
};

typedef enum { ACCEL_JOB_SEARCH, ACCEL_JOB_PERFT } accel_job_mode;

/* Bits of accel_job.features. With none, a job is alpha-beta to its depth, then quiescence. */
enum {
    ACCEL_CHECK_EXTENSION = 1,  /* a node in check, the root too, spends no depth */
    ACCEL_QUIESCENCE_LIMIT = 2, /* after four plies of quiescence, only recaptures and evasions */
    ACCEL_KILLERS = 4,
    ACCEL_HISTORY = 8,
    /* With any of the rest, the score is no longer that of minimax. */
    ACCEL_EXCHANGES = 16, /* moves that lose material come last, and near the leaves not at all */
    ACCEL_HASH = 32,
    ACCEL_NULL_MOVE = 64,
    ACCEL_FUTILITY = 128,
    ACCEL_REVERSE_FUTILITY = 256,
    ACCEL_LATE_MOVE_REDUCTIONS = 512,
    ACCEL_LATE_MOVE_PRUNING = 1024,
    ACCEL_FEATURES_EXACT = ACCEL_EXCHANGES - 1,
    ACCEL_FEATURES_ALL = 2 * ACCEL_LATE_MOVE_PRUNING - 1,
    ACCEL_FEATURES_PLAY = ACCEL_FEATURES_ALL & ~ACCEL_CHECK_EXTENSION,
};

/* A null-window search: is the score of `pos` at least `beta`? Mates count plies from `pos`.
 * docs/core.md defines the tree. A field out of its range gives ACCEL_FAILED. */
typedef struct {
    uint16_t tag;          /* the caller's name for the job; unique among those in flight */
    chess_move first_move; /* its piece's type and target come first if it is legal; or MOVE_NONE */
    accel_job_mode mode;
    unsigned features;
    position pos;
    int depth;            /* 0 is quiescence alone; perft takes 1 to ACCEL_PERFT_DEPTH_MAX */
    int beta;             /* clamped to the range of scores, as is the bias to SCORE_EVAL_MAX */
    int bias;             /* added to the evaluation as the mover at `pos` sees it */
    uint32_t node_budget; /* 0 is the most, 2^32 - 1 */
    int ply_limit;        /* nodes this deep are evaluated, not searched; 0 is ACCEL_PLY_MAX */
    int history_length;
    /* Keys of the positions just before `pos`, oldest first. Reaching one again is a draw.
     * Only the last pos.rule50 of them count, and none more than 18 plies before a node. */
    uint64_t history[ACCEL_HISTORY_MAX];
} accel_job;

typedef enum {
    ACCEL_DONE,
    ACCEL_OUT_OF_BUDGET,
    ACCEL_CANCELLED,
    ACCEL_FAILED,
} accel_outcome;

typedef struct {
    uint16_t tag;
    chess_move move; /* the move that reached beta, or MOVE_NONE */
    accel_outcome outcome;
    /* With ACCEL_DONE: a lower bound if at least beta, else an upper bound. */
    int score;
    int slot;        /* that ran it, counted through all cores; only if it has any nodes */
    uint64_t nodes;  /* the root included */
    uint64_t leaves; /* a perft job's count */
    uint64_t
        cycles; /* that the job held its slot, divided by ACCEL_SLOTS: the turns that it took */
} accel_result;

typedef struct accel accel;

typedef enum { BOARD_LINK_NONE, BOARD_LINK_UART, BOARD_LINK_FIFO, BOARD_LINKS } board_link;

typedef struct {
    int64_t bytes_per_second, round_trip_ns;
    bool is_half_duplex;
} board_link_facts;

const board_link_facts *board_link_facts_of(board_link link);

/* The default for a virtual board: that of the bitstream for the ULX3S 85F. */
enum { BOARD_CLOCK_MHZ = 55, BOARD_SERIALS_BYTES = 256 };

/* With a link, ACCEL_MODEL stands for a board that runs beside the host: see accel_clock. */
typedef struct {
    board_link link;
    int clock_mhz;
    const time_source *host_clock; /* NULL for the machine's */
    int slots; /* in a core, as if its ring had that many stages; 0 or at most ACCEL_SLOTS */
} virtual_board_config;

/* Zero takes every board that calls itself a ULX3S. */
typedef struct {
    char serials[BOARD_SERIALS_BYTES]; /* of the boards to use instead, with commas between */
    int share, sharers;    /* of the boards found, take each `sharers`-th from `share` */
    bool is_optional;      /* if that leaves none, accel_open returns STATUS_END */
    bool awaits_cancelled; /* a cancelled job's result is the board's, with its counters */
} usb_config;

typedef struct {
    accel_kind kind;        /* not ACCEL_NONE */
    int cores;              /* 1 to ACCEL_CORES_MAX; a real board has as many as it has */
    const char *trace_path; /* for ACCEL_SIM: write the first core's FST waveform here; or NULL */
    /* For testing ACCEL_SIM, when not 0: power up in a random state; stall the link at random. */
    uint32_t state_seed, stall_seed;
    virtual_board_config board;
    usb_config usb;
} accel_config;

/* "none", "model", "sim" or "usb", and back, in either letter case. */
const char *accel_kind_name(accel_kind kind);
status accel_kind_parse(const char *name, accel_kind *kind, error_message *error);

/* "none", "uart" or "fifo", likewise. */
const char *board_link_name(board_link link);
status board_link_parse(const char *name, board_link *link, error_message *error);

status accel_open(const accel_config *config, const core_weights *weights, accel **device,
                  error_message *error);
void accel_close(accel *device); /* takes NULL; drops jobs in flight */

/* Both clear the killers, histories and hash tables of the slots. No job may be in flight. */
void accel_load_weights(accel *device, const core_weights *weights);
void accel_forget(accel *device);

/* A virtual board's clock, which leaves out the time spent on simulating; otherwise NULL. */
const time_source *accel_clock(const accel *device);

/* Whether the cores run on this processor, and have enough to do for now. */
bool accel_wants_processor(const accel *device);

/* What has gone wrong with a board since the last call, or come right. False if nothing has. */
bool accel_take_news(accel *device, error_message *news);

/* A board's running totals, by its own clock. */
typedef struct {
    board_link link;
    int links, clock_khz;
    bool is_simulated;
    int64_t elapsed_ns;
    int64_t busy_ns; /* summed over the slots */
    uint64_t bytes_down, bytes_up;
} accel_meter;

/* A real board's last reading; it is also asked for the next. False if there is no board. */
bool accel_read_meter(accel *device, accel_meter *meter);

/* About how long the link takes to carry a job; 0 if there is no link. */
int64_t accel_job_interval_ns(const accel *device);

/* The source hash that the first board's bitstream gave; 0 if there is no board. */
uint32_t accel_bitstream(const accel *device);

/* How many jobs can run at once. */
int accel_slots(const accel *device);

/* How many jobs may be in flight at once, running or queued. */
int accel_capacity(const accel *device);

/* Copies the job. False, and nothing happens, when the capacity is used up. Every job taken gives
 * exactly one result, even if cancelled. */
bool accel_submit(accel *device, const accel_job *job);

/* Lets the cores run for a bounded time, about a millisecond, or brings a virtual board up to the
 * present. Returns how many results it wrote, perhaps none. */
int accel_poll(accel *device, accel_result *results, int max_results);

/* Ends a job soon, whether queued or running. Its result may still be ACCEL_DONE. An unknown tag
 * is ignored. */
void accel_cancel(accel *device, uint16_t tag);

/* Submits a job and waits for its result. No other may be in flight. */
accel_result accel_run(accel *device, const accel_job *job);
