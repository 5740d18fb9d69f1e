#include "cluster/cluster.h"

#include <mpi.h>
#include <stdlib.h>
#include <string.h>
#include <sys/statvfs.h>

#include "base/text.h"

enum { TAG_SEARCH = 1, TAG_ORDER };
enum {
    OUTBOX_SLOTS = 512,
    /* MPI's own waiting spins. A nap grows with the time already waited, up to a limit. */
    NAP_SHARE_OF_WAIT = 64,
    NAP_MIN_NS = 50 * NS_PER_US,
    NAP_MAX_NS = 4 * NS_PER_MS,
    MEBIBYTE = 1 << 20,
    /* For MPI's own buffers, which are in the same file system and grow as they are used. */
    SHARED_RESERVE_PER_RANK = 2 * MEBIBYTE,
    SHARED_SPARE_PERCENT = 5, /* that Open MPI wants free, beyond a window's size */
};

static const char *const size_variables[] = {"OMPI_COMM_WORLD_SIZE", "SLURM_STEP_NUM_TASKS"};

typedef struct {
    MPI_Request request;
    char bytes[TRANSPORT_MESSAGE_MAX_BYTES];
} mailbox;

struct cluster {
    transport link; /* first, so that its functions can find the rest */
    const time_source *clock;
    MPI_Comm host;
    int rank_on_host, ranks_on_host;
    mailbox inbox;
    mailbox outbox[OUTBOX_SLOTS];
    unsigned next_slot;
    uint64_t received;
    uint64_t *sent; /* to each rank */
    int *host_leaders;
};

struct shared_memory {
    MPI_Win window;
    void *address;
};

bool cluster_was_launched(void) {
    for (size_t i = 0; i < sizeof size_variables / sizeof *size_variables; i++) {
        const char *text = getenv(size_variables[i]);
        int64_t size;
        if (text && text_to_int(text, &size))
            return size > 1;
    }
    return false;
}

static void send_message(transport *link, int to, const void *message, size_t length) {
    cluster *ranks = (cluster *)link;
    mailbox *slot = &ranks->outbox[ranks->next_slot++ % OUTBOX_SLOTS];
    /* Messages are below MPI's eager limit, so this does not depend on what the receiver does. */
    MPI_Wait(&slot->request, MPI_STATUS_IGNORE);
    memcpy(slot->bytes, message, length);
    MPI_Isend(slot->bytes, (int)length, MPI_BYTE, to, TAG_SEARCH, MPI_COMM_WORLD, &slot->request);
    ranks->sent[to]++;
}

static void await_message(cluster *ranks) {
    MPI_Irecv(ranks->inbox.bytes, sizeof ranks->inbox.bytes, MPI_BYTE, MPI_ANY_SOURCE, TAG_SEARCH,
              MPI_COMM_WORLD, &ranks->inbox.request);
}

static bool receive_message(transport *link, int *from, void *message) {
    cluster *ranks = (cluster *)link;
    MPI_Status envelope;
    int arrived;
    int length;
    MPI_Test(&ranks->inbox.request, &arrived, &envelope);
    if (!arrived)
        return false;
    MPI_Get_count(&envelope, MPI_BYTE, &length);
    memcpy(message, ranks->inbox.bytes, (size_t)length);
    *from = envelope.MPI_SOURCE;
    ranks->received++;
    await_message(ranks);
    return true;
}

cluster *cluster_join(const time_source *clock) {
    int size;
    MPI_Init(NULL, NULL);
    MPI_Comm_size(MPI_COMM_WORLD, &size);
    cluster *ranks = calloc(1, sizeof *ranks);
    uint64_t *sent = calloc((size_t)size, sizeof *sent);
    int *host_leaders = calloc((size_t)size, sizeof *host_leaders);
    if (!ranks || !sent || !host_leaders) {
        free(host_leaders);
        free(ranks);
        free(sent);
        return NULL;
    }
    ranks->link = (transport){.size = size, .send = send_message, .receive = receive_message};
    ranks->clock = clock;
    ranks->sent = sent;
    MPI_Comm_rank(MPI_COMM_WORLD, &ranks->link.rank);
    MPI_Comm_split_type(MPI_COMM_WORLD, MPI_COMM_TYPE_SHARED, 0, MPI_INFO_NULL, &ranks->host);
    MPI_Comm_rank(ranks->host, &ranks->rank_on_host);
    MPI_Comm_size(ranks->host, &ranks->ranks_on_host);
    int leader = ranks->link.rank;
    MPI_Bcast(&leader, 1, MPI_INT, 0, ranks->host);
    MPI_Allgather(&leader, 1, MPI_INT, host_leaders, 1, MPI_INT, MPI_COMM_WORLD);
    ranks->link.host_leaders = ranks->host_leaders = host_leaders;
    for (int i = 0; i < OUTBOX_SLOTS; i++)
        ranks->outbox[i].request = MPI_REQUEST_NULL;
    await_message(ranks);
    return ranks;
}

/* MPI may not end with messages in flight, and the last search leaves a few. */
static void drain(cluster *ranks) {
    uint64_t expected;
    char message[TRANSPORT_MESSAGE_MAX_BYTES];
    MPI_Reduce_scatter_block(ranks->sent, &expected, 1, MPI_UINT64_T, MPI_SUM, MPI_COMM_WORLD);
    for (int from; ranks->received < expected;)
        receive_message(&ranks->link, &from, message);
    /* One more ends the receive that is always posted. SimGrid cannot cancel it. */
    send_message(&ranks->link, ranks->link.rank, "", 1);
    MPI_Wait(&ranks->inbox.request, MPI_STATUS_IGNORE);
    for (int i = 0; i < OUTBOX_SLOTS; i++)
        MPI_Wait(&ranks->outbox[i].request, MPI_STATUS_IGNORE);
}

void cluster_leave(cluster *ranks) {
    drain(ranks);
    MPI_Comm_free(&ranks->host);
    MPI_Finalize();
    free(ranks->sent);
    free(ranks->host_leaders);
    free(ranks);
}

transport *cluster_transport(cluster *ranks) {
    return &ranks->link;
}

bool cluster_leads_host(const cluster *ranks) {
    return ranks->rank_on_host == 0;
}

int cluster_rank_on_host(const cluster *ranks) {
    return ranks->rank_on_host;
}

int cluster_ranks_on_host(const cluster *ranks) {
    return ranks->ranks_on_host;
}

void cluster_give_order(cluster *ranks, const void *order, size_t bytes) {
    for (int other = 1; other < ranks->link.size; other++)
        MPI_Send(order, (int)bytes, MPI_BYTE, other, TAG_ORDER, MPI_COMM_WORLD);
}

void cluster_await_order(cluster *ranks, void *order, size_t bytes) {
    MPI_Request request;
    MPI_Irecv(order, (int)bytes, MPI_BYTE, 0, TAG_ORDER, MPI_COMM_WORLD, &request);
    int64_t start_ns = clock_now_ns(ranks->clock);
    for (;;) {
        int arrived;
        MPI_Request_get_status(request, &arrived, MPI_STATUS_IGNORE);
        if (arrived)
            break;
        int64_t nap_ns = NAP_MIN_NS + (clock_now_ns(ranks->clock) - start_ns) / NAP_SHARE_OF_WAIT;
        clock_sleep_ns(ranks->clock, nap_ns < NAP_MAX_NS ? nap_ns : NAP_MAX_NS);
    }
    MPI_Wait(&request, MPI_STATUS_IGNORE);
}

void cluster_broadcast(cluster *ranks, void *data, size_t bytes) {
    (void)ranks;
    MPI_Bcast(data, (int)bytes, MPI_BYTE, 0, MPI_COMM_WORLD);
}

status cluster_agree(cluster *ranks, status own, error_message *error) {
    int candidate = own == STATUS_OK ? ranks->link.size : ranks->link.rank;
    int first;
    MPI_Allreduce(&candidate, &first, 1, MPI_INT, MPI_MIN, MPI_COMM_WORLD);
    if (first == ranks->link.size)
        return STATUS_OK;
    MPI_Bcast(&own, sizeof own, MPI_BYTE, first, MPI_COMM_WORLD);
    MPI_Bcast(error, sizeof *error, MPI_BYTE, first, MPI_COMM_WORLD);
    return first == 0 ? own : error_prefix(error, own, "rank %d: ", first);
}

void cluster_sum(cluster *ranks, double *values, int count) {
    (void)ranks;
    MPI_Allreduce(MPI_IN_PLACE, values, count, MPI_DOUBLE, MPI_SUM, MPI_COMM_WORLD);
}

int cluster_count(cluster *ranks, bool own, int *before) {
    (void)ranks;
    int count;
    MPI_Scan(&(int){own}, before, 1, MPI_INT, MPI_SUM, MPI_COMM_WORLD);
    *before -= own;
    MPI_Allreduce(&(int){own}, &count, 1, MPI_INT, MPI_SUM, MPI_COMM_WORLD);
    return count;
}

bool cluster_any(cluster *ranks, bool own) {
    (void)ranks;
    int any;
    MPI_Allreduce(&(int){own}, &any, 1, MPI_INT, MPI_LOR, MPI_COMM_WORLD);
    return any;
}

/* A window is a file in /dev/shm, and MPI ends every rank if there is no room for it. */
static status check_room(const cluster *ranks, size_t bytes, error_message *error) {
    struct statvfs space;
    if (ranks->ranks_on_host == 1 || statvfs("/dev/shm", &space) != 0)
        return STATUS_OK;
    uint64_t free_bytes = (uint64_t)space.f_bavail * space.f_frsize;
    uint64_t wanted = bytes + (uint64_t)ranks->ranks_on_host * SHARED_RESERVE_PER_RANK;
    wanted += wanted / 100 * SHARED_SPARE_PERCENT;
    if (wanted <= free_bytes)
        return STATUS_OK;
    return error_set(error, STATUS_BAD_INPUT,
                     "a hash table of %zu MiB does not fit in shared memory: it needs %llu MiB of "
                     "/dev/shm, which has %llu MiB free; use a smaller one, or enlarge /dev/shm",
                     bytes / MEBIBYTE, (unsigned long long)((wanted + MEBIBYTE - 1) / MEBIBYTE),
                     (unsigned long long)(free_bytes / MEBIBYTE));
}

status cluster_share(cluster *ranks, size_t bytes, shared_memory **memory, error_message *error) {
    shared_memory *shared = malloc(sizeof *shared);
    status result =
        shared ? check_room(ranks, bytes, error) : error_set(error, STATUS_FAILED, "out of memory");
    result = cluster_agree(ranks, result, error);
    if (result != STATUS_OK || !shared) {
        free(shared);
        return result;
    }
    MPI_Aint size = cluster_leads_host(ranks) ? (MPI_Aint)bytes : 0;
    int unit;
    MPI_Win_allocate_shared(size, 1, MPI_INFO_NULL, ranks->host, &shared->address, &shared->window);
    MPI_Win_shared_query(shared->window, 0, &size, &unit, &shared->address);
    *memory = shared;
    return STATUS_OK;
}

void cluster_unshare(shared_memory *memory) {
    if (memory)
        MPI_Win_free(&memory->window);
    free(memory);
}

void *cluster_shared_address(const shared_memory *memory) {
    return memory->address;
}
