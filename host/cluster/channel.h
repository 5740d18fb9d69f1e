/* The socket between a program and rank 0 of the ranks that it launched. The program's end never
 * waits for ranks that have ended or stopped, or past its deadline. */
#pragma once
#include <stdbool.h>
#include <stddef.h>

#include "cluster/rank_watch.h"

typedef struct {
    int socket;
    rank_watch *watch;   /* NULL at rank 0's end */
    int64_t deadline_ns; /* on clock_real(), for sending and receiving; INT64_MAX for none */
    const char *trouble; /* why it can no longer be used; or NULL */
} channel;

/* Whether the socket has input. Returns early if `other`, a descriptor or -1, has some, or if
 * there is trouble. */
bool channel_await(channel *self, int other, int64_t until_ns);

/* Both block until all bytes have passed. False if there is trouble. */
bool channel_send(channel *self, const void *data, size_t bytes);
bool channel_receive(channel *self, void *data, size_t bytes);

/* Gives up on ranks that have missed a deadline. */
void channel_time_out(channel *self);
bool channel_saw_rank_end(const channel *self);
