/* Watches the processes of ranks on this machine. MPI notices a dead rank only after a second or
 * two, and a stopped one never. */
#pragma once
#include <sys/types.h>

#include "base/clock.h"

enum { RANK_WATCH_PERIOD_NS = 20 * NS_PER_MS };

typedef struct rank_watch rank_watch;
typedef enum { RANKS_RUNNING, RANK_ENDED, RANK_STOPPED } rank_state; /* from best to worst */

rank_watch *rank_watch_create(int capacity); /* NULL when memory runs out */
void rank_watch_destroy(rank_watch *watch);  /* takes NULL */

void rank_watch_add(rank_watch *watch, pid_t id);

/* The worst state of any. It looks at most once in a period, and a rank counts as stopped only
 * when two looks in a row have found it so. */
rank_state rank_watch_look(rank_watch *watch);

/* Sends SIGKILL to those that have not ended. */
void rank_watch_kill(rank_watch *watch);
