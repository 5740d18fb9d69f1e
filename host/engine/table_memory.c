#include "engine/table_memory.h"

#include <errno.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

enum { MEBIBYTE = 1 << 20 };

/* The system would promise more than it has, and kill us when the table is cleared. */
static status check_fits(int megabytes, error_message *error) {
    long installed = sysconf(_SC_PHYS_PAGES) / (MEBIBYTE / sysconf(_SC_PAGESIZE));
    if (installed > 0 && megabytes > installed / 10 * 9)
        return error_set(error, STATUS_BAD_INPUT,
                         "a hash table of %d MiB does not fit in this machine's %ld MiB of memory",
                         megabytes, installed);
    return STATUS_OK;
}

status table_memory_open(cluster *ranks, int megabytes, table_memory *memory,
                         error_message *error) {
    table_memory opened = {.bytes = (size_t)megabytes * MEBIBYTE};
    status result = check_fits(megabytes, error);
    if (ranks)
        result = cluster_agree(ranks, result, error);
    if (result != STATUS_OK)
        return result;

    if (ranks) {
        result = cluster_share(ranks, opened.bytes, &opened.shared, error);
        if (result != STATUS_OK)
            return result;
        opened.address = cluster_shared_address(opened.shared);
    } else {
        opened.address =
            mmap(NULL, opened.bytes, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
        if (opened.address == MAP_FAILED)
            return error_set(error, STATUS_BAD_INPUT, "no room for a hash table of %d MiB: %s",
                             megabytes, strerror(errno));
        /* Probes are random, so small pages would miss the TLB nearly every time. */
        madvise(opened.address, opened.bytes, MADV_HUGEPAGE);
    }
    *memory = opened;
    return STATUS_OK;
}

void table_memory_close(table_memory *memory) {
    if (memory->shared)
        cluster_unshare(memory->shared);
    else if (memory->address)
        munmap(memory->address, memory->bytes);
    *memory = (table_memory){0};
}
