/* A board's link: a stream of bytes each way. USB is one form of it. Only opening and closing
 * block. Not thread-safe. */
#pragma once
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#include "base/error.h"

typedef enum { BOARD_LINK_NONE, BOARD_LINK_UART, BOARD_LINK_FIFO, BOARD_LINKS } board_link;

typedef struct {
    int64_t bytes_per_second, round_trip_ns;
    bool is_half_duplex;
} board_link_facts;

const board_link_facts *board_link_facts_of(board_link link);

/* "none", "uart" or "fifo", and back, in either letter case. */
const char *board_link_name(board_link link);
status board_link_parse(const char *name, board_link *link, error_message *error);

/* About how long a link takes to carry a job. */
int64_t board_link_job_ns(board_link link);

/* An open link. A form puts this first in its own struct. */
typedef struct link_stream link_stream;
struct link_stream {
    /* The bytes go with the next `send` or `run`. If the link is clogged they are dropped. */
    void (*write)(link_stream *self, const uint8_t *bytes, size_t length);
    void (*send)(link_stream *self);
    /* Sends, and passes what has come to the receiver. Waits at most `wait_us` for something to
     * happen. False once the board has gone. */
    bool (*run)(link_stream *self, int wait_us);
    void (*close)(link_stream *self);
};

typedef void link_receiver(void *context, const uint8_t *bytes, size_t length);

enum { LINK_NAME_BYTES = 64 };

/* The way to one board. A form puts this first in its own struct too. */
typedef struct link_address link_address;
struct link_address {
    /* A failure names the cure. */
    status (*open)(const link_address *self, link_receiver *receive, void *context,
                   link_stream **opened, error_message *error);
    board_link link;
    int slowdown;                 /* how many times slower than a real board: 1, unless emulated */
    char serial[LINK_NAME_BYTES]; /* printable ASCII */
};
