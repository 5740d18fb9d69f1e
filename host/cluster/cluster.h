/* This process as one of several MPI ranks. A process can join once. A failure of MPI itself ends
 * every rank, so only what can fail for other reasons returns a status. */
#pragma once
#include "base/clock.h"
#include "base/error.h"
#include "search/transport.h"

typedef struct cluster cluster;

/* Whether mpirun or Slurm started this process beside others. */
bool cluster_was_launched(void);

/* Returns NULL when memory runs out. All ranks must leave together. */
cluster *cluster_join(const time_source *clock);
void cluster_leave(cluster *ranks);

/* For messages during a search. It also tells this rank's number, and how many there are. */
transport *cluster_transport(cluster *ranks);

/* Rank 0 gives an order between searches; the others sleep until it comes. */
void cluster_give_order(cluster *ranks, const void *order, size_t bytes);
void cluster_await_order(cluster *ranks, void *order, size_t bytes);

/* Every rank must make the calls below, in the same order. They block. */

void cluster_broadcast(cluster *ranks, void *data, size_t bytes);

/* Gives every rank the status and message of the first that failed. */
status cluster_agree(cluster *ranks, status own, error_message *error);

bool cluster_any(cluster *ranks, bool own);
/* How many ranks say true, and how many of those come before this one. */
int cluster_count(cluster *ranks, bool own, int *before);
void cluster_sum(cluster *ranks, double *values, int count);

/* Memory that the ranks of one host share. */
typedef struct shared_memory shared_memory;

status cluster_share(cluster *ranks, size_t bytes, shared_memory **memory, error_message *error);
void cluster_unshare(shared_memory *memory); /* takes NULL */
void *cluster_shared_address(const shared_memory *memory);

/* True for one rank on each host. Not collective. */
bool cluster_leads_host(const cluster *ranks);
int cluster_rank_on_host(const cluster *ranks);
int cluster_ranks_on_host(const cluster *ranks);
