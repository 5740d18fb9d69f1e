/* Starts this program again under mpirun, as `zaffre rank SOCKET`, and connects to its rank 0 over
 * a private socket. The ranks end when that socket closes. */
#pragma once
#include "base/process.h"
#include "cluster/channel.h"

typedef struct {
    process *mpirun; /* NULL when nothing is running */
    channel to_rank_zero;
} launched_ranks;

/* Blocks until rank 0 has connected, or cannot, or the deadline has passed. If it fails the
 * channel has trouble, and launcher_stop must still follow. */
status launcher_start(int rank_count, int64_t deadline_ns, launched_ranks *ranks,
                      error_message *error);

/* Lets the ranks end, kills those that will not, and waits for mpirun. Takes a zeroed one. */
void launcher_stop(launched_ranks *ranks);

/* For ranks whose channel has trouble: kills them and does not wait. launcher_stop follows. */
void launcher_kill(launched_ranks *ranks);

/* Replaces this process by mpirun, with ranks that run `zaffre COMMAND ARGUMENTS...`. Returns only
 * if it cannot. */
status launcher_become(int rank_count, const char *command, char **arguments, error_message *error);

/* Every rank says who it is, before it joins the others. Then rank 0 connects. */
status launcher_announce(const char *path, error_message *error);
status launcher_connect(const char *path, channel *connected, error_message *error);
