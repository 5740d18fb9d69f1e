/* Starts this program again under mpirun, as `zaffre rank SOCKET`, and connects to its rank 0 over
 * a private socket. The ranks end when that socket closes. */
#pragma once
#include <stddef.h>

#include "base/process.h"

typedef struct {
    process *mpirun; /* NULL when nothing is running */
    int socket;
} launched_ranks;

/* Blocks until rank 0 has connected, or cannot. */
status launcher_start(int rank_count, launched_ranks *ranks, error_message *error);
void launcher_stop(launched_ranks *ranks);

/* Replaces this process by mpirun, with ranks that run `zaffre COMMAND ARGUMENTS...`. Returns only
 * if it cannot. */
status launcher_become(int rank_count, const char *command, char **arguments, error_message *error);

/* Rank 0's end. */
status launcher_connect(const char *path, int *connected, error_message *error);

/* Both block until all bytes have passed. False if the other end has gone. */
bool launcher_send(int socket, const void *data, size_t bytes);
bool launcher_receive(int socket, void *data, size_t bytes);
